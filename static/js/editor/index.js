/** @import { Buffer } from "./buffer.js" */
import { foldAll, unfoldAll } from "@codemirror/language";
import { attach } from "../chat/outbox.js";
import { actions, editorExtensions, sideViews } from "../core/registry.js";
import { canRender, toggleRendered } from "./displays.js";
import { reopenWith, saveWith } from "./encodings.js";
import { ghostText } from "./ghost-text.js";
import { editInline, selectedLines } from "./inline-edit.js";
import { OutlinePanel } from "./outline.js";
import { canMove, goToOtherSide, isSplit, moveToOtherSide, stepTab } from "./sides.js";
import { closeTab } from "./tab-bar.js";
import { activeBuffer, buffers, focusRequest, saveAll } from "./tabs.js";

/** @param {Buffer} buffer */
function addToChat(buffer) {
  const { first, last } = selectedLines(buffer);
  const whole = buffer.view.state.selection.main.empty;
  attach([{ path: buffer.path, lines: whole ? null : [first.number, last.number] }]);
}

/** @param {string} label @param {string | undefined} keys @param {(buffer: Buffer) => unknown} act */
const onFile = (label, keys, act) => ({
  label,
  keys,
  when: () => Boolean(activeBuffer.value),
  run: () => activeBuffer.value && act(activeBuffer.value),
});
const hasTabs = () => buffers.value.length > 0;

/** @param {number} step */
function switchTab(step) {
  stepTab(step);
  if (activeBuffer.value) focusRequest.value = { buffer: activeBuffer.value };
}

sideViews.push({
  id: "outline",
  label: "Outline",
  icon: "braces",
  order: 2.5,
  Panel: OutlinePanel,
});
editorExtensions.push(ghostText);
actions.push(
  { label: "Save the file", keys: "Mod-s", run: () => activeBuffer.value?.saveByHand() },
  onFile("Edit the selection with the model", "Mod-i", editInline),
  onFile("Add the selection to the chat", "Alt-l", addToChat),
  { label: "Save all files", keys: "Mod-Alt-s", run: saveAll },
  onFile("Close the tab", "Alt-w", closeTab),
  { label: "Next tab", keys: "Alt-PageDown", when: hasTabs, run: () => switchTab(1) },
  { label: "Previous tab", keys: "Alt-PageUp", when: hasTabs, run: () => switchTab(-1) },
  {
    ...onFile("Move the file to the other side", "Mod-\\", moveToOtherSide),
    when: () => canMove.value && Boolean(activeBuffer.value),
  },
  { label: "Go to the other side", keys: "Alt-o", when: () => isSplit.value, run: goToOtherSide },
  onFile("Reopen with another encoding", undefined, reopenWith),
  onFile("Save with another encoding", undefined, saveWith),
  onFile("Fold all", undefined, ({ view }) => foldAll(view)),
  onFile("Unfold all", undefined, ({ view }) => unfoldAll(view)),
  {
    ...onFile("Show as it reads, or as source", "Mod-Shift-v", ({ path }) => toggleRendered(path)),
    when: () => canRender(activeBuffer.value?.path ?? ""),
  },
);
