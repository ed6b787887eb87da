// The whole window: files, then editor and preview, then chat.
import { effect, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ChatPanel } from "../chat/chat-panel.js";
import { running } from "../core/conversation.js";
import { connect } from "../core/socket.js";
import { EditorPanel } from "../editor/editor-panel.js";
import { followAgent } from "../editor/follow-agent.js";
import { restoreTabs } from "../editor/tabs.js";
import { ReattachBanner } from "../permissions/reattach.js";
import { page } from "../preview/history.js";
import { PreviewPanel } from "../preview/preview-panel.js";
import { html } from "../ui/html.js";
import { Splitter } from "../ui/splitter.js";
import { Toasts } from "../ui/toasts.js";
import { BottomPanel, Rail, SidePane } from "./docks.js";
import {
  bottomShown,
  bottomSize,
  chatSize,
  editorSize,
  treeShown,
  treeSize,
  view,
} from "./layout.js";
import { runShortcut } from "./shortcuts.js";
import { DisconnectedBanner, TopBar } from "./top-bar.js";

const SIDE_BY_SIDE_FROM_PX = 1_000;

export async function start() {
  addEventListener("keydown", runShortcut);
  effect(() => void document.documentElement.classList.toggle("running", running.value));
  followAgent();
  await restoreTabs(); // First, so that unsaved text has its tab before a draft asks for one.
  connect();
}

function Stage() {
  const ref = useRef(/** @type {Element | null} */ (null));
  const stacked = useSignal(true);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      stacked.value = entry.contentRect.width < SIDE_BY_SIDE_FROM_PX;
    });
    observer.observe(/** @type {Element} */ (ref.current));
    return () => observer.disconnect();
  }, []);

  const shown = view.value === "split" && !page.value ? "code" : view.value;
  return html`<main ref=${ref} class="stage ${shown} ${stacked.value ? "stacked" : ""}">
    ${shown !== "preview" && html`<${EditorPanel} />`}
    ${
      shown === "split" &&
      html`<${Splitter} label="Editor size" size=${editorSize} min=${20} max=${80} stacked=${stacked.value} />`
    }
    ${shown !== "code" && html`<${PreviewPanel} />`}
  </main>`;
}

function Panes() {
  const sizes = {
    "--tree-size": `${treeSize.value}%`,
    "--chat-size": `${chatSize.value}%`,
    "--bottom-size": `${bottomSize.value}%`,
    "--editor-size": `${editorSize.value}%`,
  };
  return html`<div class="panes" style=${sizes}>
    <${Rail} />
    <div class="centre">
      <div class="upper">
        ${
          treeShown.value &&
          html`<${SidePane} /><${Splitter} label="Side panel width" size=${treeSize} min=${15} max=${50} />`
        }
        <${Stage} />
      </div>
      ${
        bottomShown.value &&
        html`<${Splitter} label="Bottom panel height" size=${bottomSize} min=${15} max=${70} stacked fromEnd /><${BottomPanel} />`
      }
    </div>
    <${Splitter} label="Chat width" size=${chatSize} min=${18} max=${50} fromEnd />
    <${ChatPanel} />
  </div>`;
}

export const Workbench = () =>
  html`<div class="workbench"><${TopBar} /><${DisconnectedBanner} /><${ReattachBanner} /><${Panes} /><${Toasts} /></div>`;
