/** @import { Buffer } from "./buffer.js" */
import { useLayoutEffect, useRef } from "preact/hooks";
import { baseName, parentOf } from "../core/format.js";
import { FileIcon, Icon } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { html } from "../ui/html.js";
import { shownOn, stepTab, tabsOn } from "./sides.js";
import { activeBuffer, activePane, buffers, closePane, openFile, removeTab } from "./tabs.js";

const MIDDLE_BUTTON = 1;

/** The keys go on to the next file, if they went to this one. @param {Buffer} buffer */
function remove(buffer) {
  const wasInUse = buffer.view.hasFocus;
  removeTab(buffer);
  if (wasInUse && activeBuffer.value) openFile(activeBuffer.value.path);
}

/** @param {Buffer} buffer */
export function closeTab(buffer) {
  if (!buffer.dirty.value) return remove(buffer);
  openDialog("Save your changes?", (close) => {
    const discard = () => (close(), remove(buffer));
    const save = async () => {
      close();
      if (await buffer.save()) closeTab(buffer);
      else openFile(buffer.path);
    };
    return html`<p><code>${buffer.path}</code> has changes that are not saved.</p>
      <footer>
        <button class="button danger" onClick=${discard}>Discard</button>
        <button class="button" onClick=${close}>Cancel</button>
        <button class="button primary" autofocus onClick=${save}>Save</button>
      </footer>`;
  });
}

/**
 * @param {{label: string, active: boolean, dirty?: boolean, open: () => void, close: () => void,
 *   children: import("preact").ComponentChildren}} props
 */
function Tab({ label, active, dirty, open, close, children }) {
  const ref = useRef(/** @type {Element | null} */ (null));
  useLayoutEffect(() => {
    if (active) ref.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [active]);

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step) {
      const tab = ref.current?.parentElement?.children[stepTab(step)];
      if (tab instanceof HTMLElement) tab.focus();
    } else if (event.key === "Enter") {
      event.preventDefault();
      open();
    } else if (event.key === "Delete") {
      close();
    }
  }

  return html`<div
    ref=${ref}
    role="tab"
    class="tab ${dirty ? "dirty" : ""}"
    title=${label}
    tabindex=${active ? 0 : -1}
    aria-selected=${active}
    aria-label=${dirty ? `${label}, unsaved` : label}
    onClick=${open}
    onAuxClick=${(/** @type {MouseEvent} */ event) => event.button === MIDDLE_BUTTON && close()}
    onKeyDown=${onKeyDown}
  >
    ${children}
    <span
      class="tab-close"
      title="Close (Delete)"
      onClick=${(/** @type {Event} */ event) => (event.stopPropagation(), close())}
    >
      <span class="dot"></span><${Icon} name="x" />
    </span>
  </div>`;
}

/** @param {{buffer: Buffer}} props */
function FileTab({ buffer }) {
  const name = baseName(buffer.path);
  const hasTwin = buffers.value.some((other) => other !== buffer && baseName(other.path) === name);
  return html`<${Tab}
    label=${buffer.path}
    active=${buffer === shownOn(buffer.side.value)}
    dirty=${buffer.dirty.value}
    open=${() => openFile(buffer.path)}
    close=${() => closeTab(buffer)}
  >
    ${
      buffer.conflict.value
        ? html`<${Icon} name="triangle-alert" class="warn" />`
        : html`<${FileIcon} path=${buffer.path} />`
    }
    <span class="truncate">${name}</span>
    ${hasTwin && html`<small class="truncate">${parentOf(buffer.path)}</small>`}
  <//>`;
}

/** @param {{pane: import("./tabs.js").Pane}} props */
const PaneTab = ({ pane }) =>
  html`<${Tab}
    label=${pane.title}
    active=${pane === shownOn("left")}
    open=${() => (activePane.value = pane)}
    close=${() => closePane(pane.id)}
  >
    <${Icon} name=${pane.icon} class="tint-plain" /><span class="truncate">${pane.title}</span>
  <//>`;

/** @param {{side: import("./sides.js").Side}} props */
export const TabBar = ({ side }) =>
  html`<div class="tab-bar" role="tablist" aria-label=${side === "left" ? "Open files" : "Open files, second side"}>
    ${tabsOn(side).map((tab) =>
      "id" in tab
        ? html`<${PaneTab} key="pane:${tab.id}" pane=${tab} />`
        : html`<${FileTab} key=${tab.path} buffer=${tab} />`,
    )}
  </div>`;
