// Where each open file's cursor and scroll were, and whether the editor had the keys, across a reload.
/** @import { Buffer } from "./buffer.js" */
import { EditorView } from "@codemirror/view";
import { load, projectKey, store } from "../core/storage.js";

/** @typedef {{anchor: number, head: number, top: number}} Place `top` starts the first line in sight */

const KEY = projectKey("places");

/** @type {{places: [string, Place][], focused: boolean}} */
const kept = load(localStorage, KEY) ?? { places: [], focused: false };
const waiting = new Map(kept.places);
/** @type {WeakMap<Buffer, number>} */
const tops = new WeakMap();

export const hadFocus = kept.focused;

/** For a buffer whose text has just arrived. @param {Buffer} buffer */
export function restorePlace(buffer) {
  const place = waiting.get(buffer.path);
  if (!place) return;
  waiting.delete(buffer.path);
  const { doc } = buffer.view.state;
  const [anchor, head, top] = [place.anchor, place.head, place.top].map((at) =>
    Math.min(at, doc.length),
  );
  tops.set(buffer, top);
  if (top) buffer.scroll = EditorView.scrollIntoView(top, { y: "start", yMargin: 0 });
  buffer.view.dispatch({ selection: { anchor, head } });
}

/** Only an editor that is on the page knows its scroll. @param {Buffer} buffer */
export function notePlace(buffer) {
  const { view } = buffer;
  if (!view.dom.isConnected) return;
  const height = view.scrollDOM.getBoundingClientRect().top - view.documentTop;
  tops.set(buffer, view.lineBlockAtHeight(height + view.defaultLineHeight / 2).from);
}

/** @param {Buffer} buffer @returns {[string, Place][]} */
function placeOf(buffer) {
  const unused = waiting.get(buffer.path);
  if (!buffer.loaded.value) return unused ? [[buffer.path, unused]] : [];
  notePlace(buffer);
  const { anchor, head } = buffer.view.state.selection.main;
  return [[buffer.path, { anchor, head, top: tops.get(buffer) ?? 0 }]];
}

/** @param {import("@preact/signals").Signal<Buffer[]>} buffers */
export function keepPlaces(buffers) {
  document.addEventListener("visibilitychange", () => {
    const focused = buffers.value.some(({ view }) => view.dom.contains(document.activeElement));
    store(localStorage, KEY, { places: buffers.value.flatMap(placeOf), focused });
  });
}
