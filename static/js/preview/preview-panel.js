/** @import { Frame } from "./frames.js" */
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { globalKey, remembered } from "../core/storage.js";
import { Icon, IconButton, Segmented } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { openMenu } from "../ui/menu.js";
import { AddressBar } from "./address-bar.js";
import { Console } from "./console.js";
import { frames, isCurrent, onFrameLoaded, onPageMessage, windows } from "./frames.js";
import { here, page } from "./history.js";
import { PICK_BUTTON_ID, PickBar, PickOutline } from "./pick-bar.js";
import { canPick, onPickMessage, picking } from "./picking.js";
import { chooseSource } from "./source.js";

const SANDBOX =
  "allow-scripts allow-same-origin allow-forms allow-modals allow-downloads allow-popups allow-popups-to-escape-sandbox";
const WIDTHS = [
  { value: "fit", icon: "chevrons-down-up", label: "Fit the pane", pixels: 0 },
  { value: "desktop", icon: "monitor", label: "Desktop width", pixels: 1280 },
  { value: "tablet", icon: "tablet", label: "Tablet width", pixels: 768 },
  { value: "phone", icon: "smartphone", label: "Phone width", pixels: 375 },
];

const width = remembered(globalKey("preview-width"), "fit");

/** @param {Event} event */
const chooseWidth = (event) =>
  openMenu(
    event,
    WIDTHS.map(({ value, icon, label }) => ({ icon, label, run: () => (width.value = value) })),
  );

/**
 * A page that focuses its own field as it loads must not take the keys from someone typing.
 * The bridge prevents that, but a server that the project did not start has no bridge.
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
      if (!current || !fromPage || origin !== frame.origin) return;
      if (data?.source !== "webide-preview" || !frame.bridged) return;
      if (source !== own && data.type !== "console") return;
      onPageMessage(current, data);
      onPickMessage(current, data);
    }
    const listening = new AbortController();
    addEventListener("message", onMessage, { signal: listening.signal });
    addEventListener("focusout", (event) => keepFocus(event, ref.current), {
      signal: listening.signal,
    });
    windows.set(frame.id, /** @type {Window} */ (ref.current?.contentWindow));
    return () => {
      listening.abort();
      windows.delete(frame.id);
    };
  }, []);

  function onLoad() {
    const current = frames.value.find(({ id }) => id === frame.id);
    if (current && ref.current) onFrameLoaded(current, ref.current);
  }

  return html`<iframe
    ref=${ref}
    class=${behind ? "behind" : "shown"}
    title="Preview of ${frame.path}"
    sandbox=${SANDBOX}
    src=${frame.url}
    tabindex=${behind ? -1 : 0}
    onLoad=${onLoad}
  ></iframe>`;
}

/** A device that is wider than the pane is scaled down, so the page still lays out at its width. */
function Viewport() {
  const ref = useRef(/** @type {Element | null} */ (null));
  const room = useSignal(Infinity);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => (room.value = entry.contentRect.width));
    observer.observe(/** @type {Element} */ (ref.current));
    return () => observer.disconnect();
  }, []);

  const pixels = WIDTHS.find(({ value }) => value === width.value)?.pixels;
  const style = pixels ? { width: `${pixels}px`, "--scale": Math.min(1, room.value / pixels) } : {};
  return html`<div ref=${ref} class="viewport ${pixels ? "device" : ""}">
    <div style=${style}>
      ${frames.value.map((frame, index) => html`<${PageFrame} key=${frame.id} frame=${frame} behind=${index > 0} />`)}
      <${PickOutline} />
    </div>
  </div>`;
}

const NoPage = () =>
  html`<div class="placeholder">
    <${Icon} name="globe" />
    <h2>No page to show</h2>
    <p>Open an HTML file, or ask the agent for a page and watch it grow here.</p>
    <button class="button" onClick=${chooseSource}>Show a dev server</button>
  </div>`;

export function PreviewPanel() {
  const frame = frames.value.findLast(isCurrent);
  if (!page.value)
    return html`<section class="panel preview" aria-label="Preview"><${NoPage} /></section>`;
  return html`<section class="panel preview" aria-label="Preview">
    <header class="panel-header">
      <${AddressBar} />
      <${IconButton} id=${PICK_BUTTON_ID} icon="crosshair" label="Pick an element" disabled=${!canPick.value}
        aria-pressed=${picking.value} onClick=${() => (picking.value = !picking.value)} />
      <${Segmented} label="Preview width" choice=${width} options=${WIDTHS} iconsOnly />
      <${IconButton} class="tool-button widths" icon="monitor" label="Choose a width" aria-haspopup="menu" onClick=${chooseWidth} />
      <a class="tool-button" href=${frame && frame.origin + (here.value?.at ?? "/")} role="link" target="_blank" rel="noopener noreferrer" title="Open in a new tab" aria-label="Open in a new tab">
        <${Icon} name="external-link" />
      </a>
    </header>
    <${Viewport} />
    <${PickBar} />
    <${Console} frame=${frames.value[0]} />
  </section>`;
}
