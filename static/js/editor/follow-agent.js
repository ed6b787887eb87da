// Brings the agent's work into the editor: a tab for each file, its draft, then the changed lines.
/** @import { FileCard } from "../core/protocol.js" */
/** @import { Buffer } from "./buffer.js" */
import { EditorView } from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import { fileCards, onAgentFile } from "../core/conversation.js";
import { fileSoFar, isDraft } from "../core/file-text.js";
import { markChangedLines } from "./changed-lines.js";
import { activeBuffer, activePath, addTab, buffers, removeTab } from "./tabs.js";

/** The last finished card that each buffer caught up with. @type {WeakMap<Buffer, FileCard>} */
const caughtUp = new WeakMap();

export function followAgent() {
  onAgentFile(showFile);
  effect(() => {
    for (const buffer of buffers.value) {
      const card = fileCards.value.get(buffer.path);
      if (card && isDraft(card)) showDraft(buffer, card);
      else untracked(() => catchUp(buffer, card));
    }
  });
}

/** @param {Buffer | undefined} buffer */
const isInUse = (buffer) => Boolean(buffer?.view.dom.contains(document.activeElement));

/** @param {FileCard} card */
function showFile(card) {
  if (["failed", "unchanged", "discarded"].includes(card.state)) return;
  const buffer = addTab(card.path);
  if (card.state === "writing") buffer.showsDraft.value = !buffer.dirty.value && !isInUse(buffer);
  if (card.state === "unfinished") buffer.showsDraft.value &&= buffer.base.value.hash === null;
  else if (!isInUse(activeBuffer.value)) activePath.value = card.path;
}

/** @param {Buffer} buffer @param {FileCard} card */
function showDraft(buffer, card) {
  const text = fileSoFar(card);
  const growing = card.state === "writing";
  const exists = buffer.base.value.hash !== null;
  if (card.state === "failed" && exists) buffer.draft.value = null;
  else if (text !== null) buffer.draft.value = { text, growing };
  if (buffer.loaded.value && !exists && !buffer.dirty.value && !isInUse(buffer)) {
    buffer.showsDraft.value = true; // There is nothing else to show.
  }
}

/** @param {Buffer} buffer @param {FileCard | undefined} card */
async function catchUp(buffer, card) {
  if (!card) buffer.draft.value = null;
  if (!card || card.state === "editing" || caughtUp.get(buffer) === card) return;
  caughtUp.set(buffer, card);
  await buffer.refresh(); // The draft stays up until the real text is there, so nothing flashes.
  if (fileCards.value.get(buffer.path) !== card) return;
  const wasOnlyDraft = buffer.draft.value && !buffer.dirty.value && !buffer.base.value.hash;
  buffer.draft.value = null;
  if (card.state === "discarded") return void (wasOnlyDraft && removeTab(buffer));
  if (buffer.dirty.value || buffer.base.value.hash !== card.hash) return;

  const { view } = buffer;
  const [first, last] = card.changed_ranges[0] ?? [];
  const wholeFile = first === 1 && last === card.lines;
  markChangedLines(view, wholeFile ? [] : card.changed_ranges);

  if (first && first <= view.state.doc.lines && !isInUse(buffer)) {
    const effects = EditorView.scrollIntoView(view.state.doc.line(first).from, { yMargin: 60 });
    buffer.scroll = effects;
    view.dispatch({ effects });
  }
}
