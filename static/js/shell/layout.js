// Which panes show, and how large. Sizes are percentages.
import { globalKey, remembered } from "../core/storage.js";

export const treeShown = remembered(globalKey("tree-shown"), true);
export const treeSize = remembered(globalKey("side-pane-size"), 25);
export const sideView = remembered(globalKey("side-view"), "files");
export const bottomShown = remembered(globalKey("bottom-shown"), false);
export const bottomSize = remembered(globalKey("bottom-panel-size"), 42);
export const bottomView = remembered(globalKey("bottom-view"), "terminal");
export const chatSize = remembered(globalKey("chat-size"), 29);
export const editorSize = remembered(globalKey("editor-size"), 48);
export const sideSize = remembered(globalKey("side-size"), 50);
export const view = remembered(
  globalKey("view"),
  /** @type {"code" | "split" | "preview"} */ ("split"),
);

/** @param {string} id */
export function showSideView(id) {
  sideView.value = id;
  treeShown.value = true;
}

/** @param {string} id */
export function showBottomView(id) {
  bottomView.value = id;
  bottomShown.value = true;
}

export function revealEditor() {
  if (view.value === "preview") view.value = "split";
}
