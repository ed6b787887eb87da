/** @import { Buffer } from "./buffer.js" */
import { useLayoutEffect, useRef } from "preact/hooks";
import { baseName, parentOf } from "../core/format.js";
import { FileIcon, Icon } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { html } from "../ui/html.js";
import { activePath, buffers, openFile, removeTab } from "./tabs.js";

const MIDDLE_BUTTON = 1;

/** @param {Buffer} buffer */
function closeTab(buffer) {
  if (!buffer.dirty.value) return removeTab(buffer);
  openDialog("Save your changes?", (close) => {
    const discard = () => (close(), removeTab(buffer));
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

/** @param {KeyboardEvent & {currentTarget: HTMLElement}} event @param {Buffer} buffer */
function onKeyDown(event, buffer) {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const index = buffers.value.indexOf(buffer) + (step ?? 0);
  if (step && buffers.value[index]) {
    activePath.value = buffers.value[index].path;
    const tab = event.currentTarget.parentElement?.children[index];
    if (tab instanceof HTMLElement) tab.focus();
  } else if (event.key === "Enter") {
    event.preventDefault();
    openFile(buffer.path);
  } else if (event.key === "Delete") {
    closeTab(buffer);
  }
}

/** @param {{buffer: Buffer}} props */
function Tab({ buffer }) {
  const ref = useRef(/** @type {Element | null} */ (null));
  const active = buffer.path === activePath.value;
  const name = baseName(buffer.path);
  const hasTwin = buffers.value.some((other) => other !== buffer && baseName(other.path) === name);
  useLayoutEffect(() => {
    if (active) ref.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [active]);

  return html`<div
    ref=${ref}
    role="tab"
    class="tab ${buffer.dirty.value ? "dirty" : ""}"
    title=${buffer.path}
    tabindex=${active ? 0 : -1}
    aria-selected=${active}
    aria-label=${buffer.dirty.value ? `${buffer.path}, unsaved` : buffer.path}
    onClick=${() => openFile(buffer.path)}
    onAuxClick=${(/** @type {MouseEvent} */ event) => event.button === MIDDLE_BUTTON && closeTab(buffer)}
    onKeyDown=${(/** @type {any} */ event) => onKeyDown(event, buffer)}
  >
    ${
      buffer.conflict.value
        ? html`<${Icon} name="triangle-alert" class="warn" />`
        : html`<${FileIcon} path=${buffer.path} />`
    }
    <span class="truncate">${name}</span>
    ${hasTwin && html`<small class="truncate">${parentOf(buffer.path)}</small>`}
    <span
      class="tab-close"
      title="Close (Delete)"
      onClick=${(/** @type {Event} */ event) => (event.stopPropagation(), closeTab(buffer))}
    >
      <span class="dot"></span><${Icon} name="x" />
    </span>
  </div>`;
}

export const TabBar = () =>
  html`<div class="tab-bar" role="tablist" aria-label="Open files">
    ${buffers.value.map((buffer) => html`<${Tab} key=${buffer.path} buffer=${buffer} />`)}
  </div>`;
