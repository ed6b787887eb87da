import { signal } from "@preact/signals";
import { get, post } from "../core/api.js";
import { actions, chatTrays } from "../core/registry.js";
import { remote } from "../core/remote.js";
import { onTopic } from "../core/socket.js";
import { globalKey, remembered } from "../core/storage.js";
import { attempt } from "../ui/attempt.js";
import { Icon, IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { openModelPicker } from "./model-picker.js";
import { askForServer } from "./server-form.js";
import { SideFileProblems } from "./side-files.js";

const lacksBrowser = remote(async () => Boolean((await get("browser")).missing));
const declined = remembered(globalKey("declined-browser"), false, sessionStorage);
const installing = signal(false);

async function installBrowser() {
  installing.value = true;
  await attempt(post("browser/install"));
  await lacksBrowser.refresh();
  installing.value = false;
}

const BrowserOffer = () =>
  lacksBrowser.value.value &&
  !declined.value &&
  html`<div class="banner">
    <${Icon} name="globe" />
    <p>No Chrome, Edge or Chromium was found, so the agent's pages are checked for syntax only.</p>
    <button class="button small" disabled=${installing.value} onClick=${installBrowser}>${installing.value ? "Installing…" : "Install Chromium"}</button>
    <${IconButton} icon="x" label="Not now" onClick=${() => (declined.value = true)} />
  </div>`;

onTopic("settings", lacksBrowser.refresh);
chatTrays.push(SideFileProblems, BrowserOffer);
actions.push(
  { label: "Choose a model", run: openModelPicker },
  { label: "Use a model on a server", run: askForServer },
);
