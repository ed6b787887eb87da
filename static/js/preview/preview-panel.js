/** @import { Frame, PageError } from "./frames.js" */
import { useLayoutEffect, useRef } from "preact/hooks";
import { plural } from "../core/format.js";
import { globalKey, remembered } from "../core/storage.js";
import { openFile } from "../editor/tabs.js";
import { Icon, IconButton, Segmented } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { frames, isGrowing, onFrameLoaded, onPageMessage, page, reload, urlOf } from "./frames.js";

const SANDBOX = "allow-scripts allow-same-origin allow-forms allow-modals";
const WIDTHS = [
  { value: "desktop", icon: "monitor", label: "Desktop width" },
  { value: "phone", icon: "smartphone", label: "Phone width" },
];

const width = remembered(globalKey("preview-width"), "desktop");

/**
 * A page that focuses its own field as it loads must not take the keys from someone typing.
 * @param {FocusEvent} event @param {HTMLIFrameElement | null} element
 */
function keepFocus({ target }, element) {
  const loading = element && (!element.dataset.loaded || element.matches(".behind"));
  if (!loading || !(target instanceof HTMLElement)) return;
  setTimeout(() => document.activeElement === element && target.focus({ preventScroll: true }));
}

/** @param {{frame: Frame, behind: boolean}} props */
function PageFrame({ frame, behind }) {
  const ref = useRef(/** @type {HTMLIFrameElement | null} */ (null));
  useLayoutEffect(() => {
    /** @param {MessageEvent} event */
    function onMessage({ source, origin, data }) {
      const own = ref.current?.contentWindow;
      const fromPage = source && (source === own || /** @type {Window} */ (source).parent === own);
      const current = frames.value.find(({ id }) => id === frame.id);
      if (!current || !fromPage || origin !== new URL(frame.url).origin) return;
      if (data?.source === "webide-preview") onPageMessage(current, data);
    }
    const listening = new AbortController();
    addEventListener("message", onMessage, { signal: listening.signal });
    addEventListener("focusout", (event) => keepFocus(event, ref.current), {
      signal: listening.signal,
    });
    return () => listening.abort();
  }, []);

  return html`<iframe
    ref=${ref}
    class=${behind ? "behind" : "shown"}
    title="Preview of ${frame.path}"
    sandbox=${SANDBOX}
    src=${frame.url}
    tabindex=${behind ? -1 : 0}
    onLoad=${() => ref.current && onFrameLoaded(frame, ref.current)}
  ></iframe>`;
}

/** @param {PageError[]} errors */
const distinct = (errors) => [
  ...new Map(errors.map((error) => [JSON.stringify(error), error])).values(),
];

/** @param {{errors: PageError[]}} props */
const Errors = ({ errors }) =>
  errors.length > 0 &&
  html`<details class="page-errors" open>
    <summary>
      <${Icon} name="circle-alert" class="bad" />
      <strong>${plural(errors.length, "error")} on this page</strong>
      <${Icon} name="chevron-right" class="twist" />
    </summary>
    <ul>
      ${errors.map(
        ({ message, file, line }) => html`<li>
          <span>${message}</span>
          <button class="link place" disabled=${file.includes("://")} onClick=${() => openFile(file, line)}>
            ${file}${line ? `:${line}` : ""}
          </button>
        </li>`,
      )}
    </ul>
  </details>`;

const NoPage = () =>
  html`<div class="placeholder">
    <${Icon} name="globe" />
    <h2>No page to show</h2>
    <p>Open an HTML file, or ask the agent for a page and watch it grow here.</p>
  </div>`;

export function PreviewPanel() {
  const path = page.value;
  if (!path)
    return html`<section class="panel preview" aria-label="Preview"><${NoPage} /></section>`;
  return html`<section class="panel preview" aria-label="Preview">
    <header class="panel-header">
      <${IconButton} icon="rotate-cw" label="Reload the preview" onClick=${reload} />
      <div class="address">
        <${Icon} name="globe" /><span class="truncate">${path}</span>
        ${isGrowing.value && html`<span class="badge busy">Live draft</span>`}
      </div>
      <${Segmented} label="Preview width" choice=${width} options=${WIDTHS} iconsOnly />
      <a class="tool-button" href=${urlOf(path)} target="_blank" rel="noopener noreferrer" title="Open in a new tab" aria-label="Open in a new tab">
        <${Icon} name="external-link" />
      </a>
    </header>
    <div class="viewport ${width.value}">
      <div>
        ${frames.value.map((frame, index) => html`<${PageFrame} key=${frame.id} frame=${frame} behind=${index > 0} />`)}
      </div>
    </div>
    <${Errors} errors=${distinct(frames.value[0]?.errors ?? [])} />
  </section>`;
}
