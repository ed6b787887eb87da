/** @import { Buffer } from "./buffer.js" */
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { baseName } from "../core/format.js";
import { actions, editorBanners, welcomeParts } from "../core/registry.js";
import { sideSize } from "../shell/layout.js";
import { keyNames } from "../shell/shortcuts.js";
import { Icon, IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { Splitter } from "../ui/splitter.js";
import { Banners } from "./banners.js";
import { askToCreateFile } from "./create-file.js";
import { Display, canRender, isImage, rendered, toggleRendered } from "./displays.js";
import { activate, activeTab, canMove, isSplit, moveToOtherSide, shownOn } from "./sides.js";
import { StatusBar } from "./status-bar.js";
import { TabBar } from "./tab-bar.js";
import { activeBuffer } from "./tabs.js";
import { DraftView, FileView } from "./views.js";

const SIDE_BY_SIDE_FROM_PX = 560;

const Welcome = () =>
  html`<div class="placeholder">
    <img src="/static/logo.svg" alt="" width="48" height="48" />
    <h2>Nothing is open</h2>
    <p>Files appear here as the agent writes them, and you can edit them at any time.</p>
    <button class="button" onClick=${() => askToCreateFile({ title: "New file" })}>
      <${Icon} name="file-plus" />Create a file
    </button>
    ${welcomeParts.map((Part) => html`<${Part} />`)}
    <dl class="shortcuts">
      ${actions
        .filter(({ keys }) => keys)
        .slice(0, 6)
        .map(
          ({ keys, label }) => html`<dt>${label}</dt>
          <dd>${keyNames(keys ?? "").map((key) => html`<kbd>${key}</kbd>`)}</dd>`,
        )}
    </dl>
  </div>`;

/** @param {{buffer: Buffer}} props */
function Body({ buffer }) {
  const draft = buffer.showsDraft.value && buffer.draft.value;
  if (draft) return html`<${DraftView} path=${buffer.path} text=${draft.text} />`;
  if (isImage(buffer.path) || (buffer.loaded.value && rendered.value.includes(buffer.path)))
    return html`<${Display} buffer=${buffer} />`;
  if (buffer.loaded.value) return html`<${FileView} buffer=${buffer} />`;
  return html`<div class="placeholder">
    ${
      buffer.error.value &&
      html`<${Icon} name="file" />
        <h2>This file cannot be shown</h2>
        <p role="alert">${buffer.error.value}</p>`
    }
  </div>`;
}

/** @param {{buffer: Buffer}} props */
function FileTools({ buffer }) {
  const asItReads = rendered.value.includes(buffer.path);
  return html`
    ${
      canRender(buffer.path) &&
      html`<${IconButton} icon=${asItReads ? "code" : "eye"} label=${asItReads ? "Show the source" : "Show as it reads"}
        onClick=${() => toggleRendered(buffer.path)} />`
    }
    ${
      canMove.value &&
      html`<${IconButton} icon="columns-2" label="Move ${baseName(buffer.path)} to the other side" onClick=${() => moveToOtherSide(buffer)} />`
    }`;
}

/** One row of tabs, and the one that shows. @param {{side: import("./sides.js").Side}} props */
function EditorSide({ side }) {
  const tab = shownOn(side);
  if (!tab) return html`<${Welcome} />`;
  const use = () => activate(tab);
  return html`<div class="editor-side ${side} ${tab === activeTab.value ? "active" : ""}">
    <div class="tab-row"><${TabBar} side=${side} />${"path" in tab && html`<${FileTools} buffer=${tab} />`}</div>
    ${
      "id" in tab
        ? html`<div class="tab-panel" role="tabpanel" aria-label=${tab.title} key="pane:${tab.id}" onFocusIn=${use} onPointerDown=${use}>
            <${tab.Content} />
          </div>`
        : html`<div class="tab-panel" role="tabpanel" aria-label=${tab.path} key=${tab.path} onFocusIn=${use} onPointerDown=${use}>
            <${Banners} buffer=${tab} />
            ${editorBanners.map((Banner) => html`<${Banner} path=${tab.path} />`)}
            <${Body} buffer=${tab} />
          </div>`
    }
  </div>`;
}

function Sides() {
  const ref = useRef(/** @type {Element | null} */ (null));
  const stacked = useSignal(false);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect: box }]) => {
      stacked.value = box.width < Math.min(SIDE_BY_SIDE_FROM_PX, box.height);
    });
    observer.observe(/** @type {Element} */ (ref.current));
    return () => observer.disconnect();
  }, []);
  const kind = isSplit.value ? `two ${stacked.value ? "stacked" : ""}` : "";
  return html`<div ref=${ref} class="editor-sides ${kind}" style=${{ "--side-size": `${sideSize.value}%` }}>
    <${EditorSide} side="left" />
    ${
      isSplit.value &&
      html`<${Splitter} label="Size of the first side" size=${sideSize} min=${20} max=${80} stacked=${stacked.value} />
        <${EditorSide} side="right" />`
    }
  </div>`;
}

export const EditorPanel = () =>
  html`<section class="panel editor" aria-label="Editor">
    <${Sides} />
    ${activeBuffer.value && html`<${StatusBar} buffer=${activeBuffer.value} />`}
  </section>`;
