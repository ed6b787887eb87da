import { session } from "../core/api.js";
import { connection } from "../core/socket.js";
import { requireTrust, restricted } from "../core/trust.js";
import { chooseWhatToRun } from "../run/launching.js";
import { openSettings } from "../settings/index.js";
import { ModelButton } from "../setup/model-picker.js";
import { attempt } from "../ui/attempt.js";
import { Icon, IconButton, Segmented } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { bottomShown, view } from "./layout.js";
import { chooseFolder, openPalette } from "./palette.js";
import { theme, toggleTheme } from "./theme.js";

const VIEWS = [
  { value: "code", icon: "code", label: "Code" },
  { value: "split", icon: "columns-2", label: "Split" },
  { value: "preview", icon: "eye", label: "Preview" },
];

const Restricted = () =>
  html`<button class="restricted" title="Nothing of this folder runs until you trust it" onClick=${() => attempt(requireTrust())}>
    <${Icon} name="shield-alert" />Restricted
  </button>`;

export function TopBar() {
  const dark = theme.value === "dark";
  return html`<header class="top-bar">
    <div>
      <img src="/static/logo.svg" alt="" width="22" height="22" />
      <h1>webide</h1>
      <button class="project-name truncate" title="${session.root}. Click to open another folder." aria-label="Open a folder, instead of ${session.name}" onClick=${chooseFolder}>${session.name}</button>
      ${restricted.value && html`<${Restricted} />`}
    </div>
    <${Segmented} label="View" choice=${view} options=${VIEWS} />
    <div>
      <${ModelButton} />
      <${IconButton} icon="play" label="Run…" onClick=${chooseWhatToRun} />
      <${IconButton} icon="command" label="Commands" onClick=${() => openPalette(">")} />
      <${IconButton}
        icon="panel-bottom"
        label=${bottomShown.value ? "Hide the terminal" : "Show the terminal"}
        onClick=${() => (bottomShown.value = !bottomShown.value)}
      />
      <${IconButton}
        icon=${dark ? "sun" : "moon"}
        label=${dark ? "Use the light theme" : "Use the dark theme"}
        onClick=${toggleTheme}
      />
      <${IconButton} icon="settings" label="Settings" onClick=${openSettings} />
    </div>
  </header>`;
}

export const DisconnectedBanner = () =>
  connection.value === "lost" &&
  html`<div class="banner warning disconnected" role="alert">
    <${Icon} name="unplug" />
    <p>
      <strong>Disconnected.</strong> Reconnecting as soon as webide runs again. What you type is kept
      in this browser.
    </p>
  </div>`;
