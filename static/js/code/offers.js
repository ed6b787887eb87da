// What the user can do about a language server that is not running.
/** @import { Server } from "./servers.js" */
import { globalKey, remembered } from "../core/storage.js";
import { requireTrust } from "../core/trust.js";
import { attempt } from "../ui/attempt.js";
import { Icon, IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { install, installing, restart, serverFor } from "./servers.js";

const declined = remembered(globalKey("language-servers-declined"), false);

/** @param {{server: Server}} props */
export function Remedy({ server: { state } }) {
  if (state === "untrusted")
    return html`<button class="button small" onClick=${() => attempt(requireTrust())}>Trust…</button>`;
  if (state !== "installable")
    return html`<button class="button small" onClick=${restart}>Try again</button>`;
  return html`<button class="button small" disabled=${installing.value} onClick=${install}
    title="Fetches the servers for JavaScript, TypeScript, HTML, CSS and JSON, and Prettier, with npm">
    ${installing.value ? "Installing…" : "Install"}
  </button>`;
}

/** @param {{path: string}} props */
export function Offer({ path }) {
  const server = serverFor(path);
  const isOffered = server?.state === "installable" && !declined.value;
  if (!server || !(isOffered || server.state === "failed")) return null;
  return html`<div class="banner">
    <${Icon} name="info" />
    <p>${isOffered ? `Get language support for ${server.name}?` : server.reason}</p>
    <${Remedy} server=${server} />
    ${isOffered && html`<${IconButton} icon="x" label="Do not offer this again" onClick=${() => (declined.value = true)} />`}
  </div>`;
}
