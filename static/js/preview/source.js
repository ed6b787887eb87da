// Choosing what the preview shows: a page of the project, or a dev server.
import { useSignal } from "@preact/signals";
import { buffers } from "../editor/tabs.js";
import { view } from "../shell/layout.js";
import { Icon } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { html } from "../ui/html.js";
import { isProjectPath } from "./entries.js";
import { isPage, show } from "./frames.js";
import { isServer, page } from "./history.js";
import { lookForServers, serverAddress, servers } from "./servers.js";

const REFUSAL =
  "Enter an HTML file of the project, or a server on localhost or 127.0.0.1 other than webide itself.";

/** @param {string} source */
function preview(source) {
  show(source);
  if (view.value === "code") view.value = "split";
}

/** @param {{job: number | null}} props null for the servers that terminals run */
export const ServerOffers = ({ job }) =>
  servers.value
    .filter((server) => server.job === job)
    .map(
      ({ address }) => html`<button class="button small" onClick=${() => preview(address)}>
        <${Icon} name="globe" />Preview ${new URL(address).host}
      </button>`,
    );

/** @param {{close: () => void}} props */
function SourceForm({ close }) {
  const typed = useSignal(page.peek() ?? "");
  const refused = useSignal(false);
  const pages = buffers.value.map(({ path }) => path).filter(isPage);
  const offers = [...servers.value.map(({ address }) => address), ...pages];

  /** @param {string} text */
  function choose(text) {
    const isFile = isPage(text) && isProjectPath(text) && !text.includes(":");
    const source = isFile ? text : serverAddress(text);
    refused.value = !source;
    if (!source) return;
    preview(source);
    close();
  }

  return html`<form class="preview-source" onSubmit=${(/** @type {Event} */ event) => (event.preventDefault(), choose(typed.value.trim()))}>
    <label class="field">
      Page or address
      <input autofocus spellcheck=${false} placeholder="index.html or localhost:5173" value=${typed}
        onFocus=${(/** @type {any} */ event) => event.target.select()}
        onInput=${(/** @type {any} */ event) => (typed.value = event.target.value)} />
    </label>
    ${refused.value && html`<p role="alert" class="bad">${REFUSAL}</p>`}
    ${offers.map(
      (source) => html`<button type="button" class="row" onClick=${() => choose(source)}>
        <${Icon} name=${isServer(source) ? "server" : "code-xml"} /><code class="truncate">${source}</code>
      </button>`,
    )}
    <footer><button class="button primary">Show</button></footer>
  </form>`;
}

export function chooseSource() {
  lookForServers();
  openDialog("Show in the preview", (close) => html`<${SourceForm} close=${close} />`);
}
