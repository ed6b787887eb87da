// Which panes show, and how large. Sizes are percentages.
import { globalKey, remembered } from "../core/storage.js";

export const treeShown = remembered(globalKey("tree-shown"), true);
export const treeSize = remembered(globalKey("tree-size"), 15);
export const chatSize = remembered(globalKey("chat-size"), 29);
export const editorSize = remembered(globalKey("editor-size"), 48);
export const view = remembered(
  globalKey("view"),
  /** @type {"code" | "split" | "preview"} */ ("split"),
);

export function revealEditor() {
  if (view.value === "preview") view.value = "split";
}
