// Keys that work anywhere in the page, each with Ctrl, or Cmd on a Mac.
import { focusComposer } from "../chat/outbox.js";
import { activeBuffer } from "../editor/tabs.js";
import { treeShown } from "./layout.js";

const IS_MAC = /Mac/.test(navigator.platform);

export const MODIFIER = IS_MAC ? "⌘" : "Ctrl";

/** @type {{key: string, label: string, run: () => unknown}[]} */
export const SHORTCUTS = [
  { key: "l", label: "Ask the agent", run: focusComposer },
  { key: "s", label: "Save the file", run: () => activeBuffer.value?.save() },
  { key: "b", label: "Show or hide files", run: () => (treeShown.value = !treeShown.value) },
];

/** @param {KeyboardEvent} event */
export function runShortcut(event) {
  if (!(IS_MAC ? event.metaKey : event.ctrlKey) || event.altKey || event.shiftKey) return;
  const shortcut = SHORTCUTS.find(({ key }) => key === event.key.toLowerCase());
  if (!shortcut) return;
  event.preventDefault();
  shortcut.run();
}
