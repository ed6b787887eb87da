// Back, forward, reload, the site's root and the address.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Icon, IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { toast } from "../ui/toasts.js";
import { isProjectPath } from "./entries.js";
import { frames, isGrowing, navigate, reload, travel } from "./frames.js";
import { canGo, here, isServer, placeOf } from "./history.js";
import { chooseRoot } from "./root.js";
import { serverAddress } from "./servers.js";
import { chooseSource } from "./source.js";

export const ADDRESS_ID = "preview-address";

const REFUSAL =
  "Enter an address of this site such as /about.html, a file of the project, or a server on localhost.";

/** @param {string} typed @returns {import("./history.js").Place | null} */
function parse(typed) {
  const server = serverAddress(typed);
  if (server) return placeOf(server);
  const { page = "", at = "/", root = "" } = here.value ?? {};
  const isInSite = /^[/?#]/.test(typed);
  const url = URL.parse(typed, `http://site${isInSite ? at : "/"}`);
  if (!typed || url?.host !== "site") return null;
  const address = url.href.slice(url.origin.length);
  if (isInSite && isServer(page)) return { page, at: address };
  const name = new URLSearchParams(`n=${url.pathname.replace(/[+&]/g, encodeURIComponent)}`).get(
    "n",
  );
  const path = `${isInSite ? root : ""}${name}`.replace(/\/$/, "/index.html").replace(/^\//, "");
  if (!isProjectPath(path)) return null;
  return isInSite ? { page: path, at: address, root } : { page: path, rest: url.search + url.hash };
}

function Address() {
  const { page = "", at = "" } = here.value ?? {};
  const address = isServer(page) ? page.replace(/^http:\/\//, "") + at : at || page;
  /** What is being typed outlasts the page's own moves. */
  const typed = useSignal(/** @type {string | null} */ (null));
  useEffect(() => void (typed.value = null), [page]);

  /** @param {KeyboardEvent} event */
  function onKeyDown({ key, isComposing }) {
    if (key === "Escape") typed.value = null;
    if (key !== "Enter" || isComposing) return;
    const place = typed.value === null ? here.value : parse(typed.value.trim());
    if (!place) return toast(REFUSAL);
    if (typed.value === null) reload();
    else navigate(place);
    typed.value = null;
  }
  return html`<input id=${ADDRESS_ID} aria-label="Address" spellcheck=${false} autocomplete="off"
    value=${typed.value ?? address} onKeyDown=${onKeyDown}
    onFocus=${(/** @type {any} */ event) => event.target.select()}
    onInput=${(/** @type {any} */ event) => (typed.value = event.target.value)} />`;
}

/** @param {{icon: string, label: string, step: number}} props It keeps the focus at the trail's end. */
const Step = ({ icon, label, step }) =>
  html`<${IconButton} icon=${icon} label=${label} aria-disabled=${!canGo(step)} onClick=${() => travel(step)} />`;

export function AddressBar() {
  const { page = "", root = "" } = here.value ?? {};
  const rootLabel = `Site root: ${root || "the project's folder"}`;
  const isUnfinished = frames.value[0]?.drafts.length > 0;
  return html`<div class="address-bar">
    <${Step} icon="arrow-left" label="Back" step=${-1} />
    <${Step} icon="arrow-right" label="Forward" step=${1} />
    <${IconButton} icon="rotate-cw" label="Reload the preview" onClick=${reload} />
    <div class="address">
      ${
        isServer(page)
          ? html`<${Icon} name="server" />`
          : html`<button class="root" title=${rootLabel} aria-label=${rootLabel} onClick=${chooseRoot}>
              <${Icon} name="folder" />${root && html`<span class="truncate">${root}</span>`}
            </button>`
      }
      <${Address} />
      ${isGrowing.value && html`<span class="badge busy">Live draft</span>`}
      ${!isGrowing.value && isUnfinished && html`<span class="badge warn" title="An unfinished draft, not on disk">Draft</span>`}
      <${IconButton} icon="chevron-down" label="Choose a page or a dev server" onClick=${chooseSource} />
    </div>
  </div>`;
}
