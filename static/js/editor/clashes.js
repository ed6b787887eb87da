// The places where unsaved text and the disk changed the same lines, until the user decides each.
// As in the server's merge, an extra "\n" makes the last line whole, so a place may end past the text.
/** @import { ChangeSpec, EditorState, Text, Transaction } from "@codemirror/state" */
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType } from "@codemirror/view";

/**
 * @typedef {{from: number, to: number, disk: string}} Clash the user's lines, and the disk's for them
 * @typedef {"mine" | "disk" | "both"} Side
 * @typedef {string | [mine: string, disk: string]} Piece
 */

/** @type {import("@codemirror/state").StateEffectType<Clash[]>} */
export const setClashes = StateEffect.define();

const myLine = Decoration.line({ class: "cm-clash-mine" });

class DiskLines extends WidgetType {
  /** @param {string} text @param {boolean} isNext */
  constructor(text, isNext) {
    super();
    this.text = text;
    this.isNext = isNext;
  }

  /** @param {DiskLines} other */
  eq(other) {
    return other.text === this.text && other.isNext === this.isNext;
  }

  toDOM() {
    const element = document.createElement("div");
    element.className = "cm-clash-disk";
    element.classList.toggle("next", this.isNext);
    element.classList.toggle("empty", !this.text);
    element.textContent = this.text || "Not on disk";
    return element;
  }
}

export const clashField = StateField.define({
  create: () => /** @type {Clash[]} */ ([]),
  update(clashes, transaction) {
    const given = transaction.effects.find((effect) => effect.is(setClashes))?.value;
    if (!transaction.docChanged) return given ?? clashes;
    return given ?? follow(clashes, transaction);
  },
  provide: (field) =>
    EditorView.decorations.compute([field, "doc"], (state) =>
      Decoration.set(
        state.field(field).flatMap((clash, number) => marks(state.doc, clash, number === 0)),
        true,
      ),
    ),
});

/** Typing moves a clash, and ends it once the two sides agree. @param {Clash[]} clashes @param {Transaction} transaction */
function follow(clashes, { changes, newDoc: doc }) {
  /** @param {number} at */
  const map = (at) => (at > changes.length ? doc.length + 1 : changes.mapPos(at, -1));
  return clashes
    .map(({ from, to, disk }) => ({ from: map(from), to: map(to), disk }))
    .filter((clash) => slice(doc, clash.from, clash.to) !== clash.disk);
}

/** @param {Text} doc @param {number} from @param {number} to */
const slice = (doc, from, to) =>
  doc.sliceString(Math.min(from, doc.length), to) + (from < to && to > doc.length ? "\n" : "");

/** @param {Text} doc @param {Clash} clash */
export const firstLine = (doc, { from }) => doc.lineAt(Math.min(from, doc.length));

/** @param {Text} doc @param {Clash} clash @param {boolean} isNext */
function marks(doc, clash, isNext) {
  const first = firstLine(doc, clash);
  const side = clash.from > doc.length ? 1 : -1;
  const widget = Decoration.widget({
    widget: new DiskLines(clash.disk, isNext),
    block: true,
    side,
  });
  const found = [widget.range(side > 0 ? doc.length : first.from)];
  const last = clash.to > clash.from ? doc.lineAt(clash.to - 1).number : 0;
  for (let line = first.number; line <= last; line += 1) {
    found.push(myLine.range(doc.line(line).from));
  }
  return found;
}

/** The merged text with the user's side of each clash, and where those are. @param {Piece[]} pieces */
export function laidOut(pieces) {
  let text = "";
  /** @type {Clash[]} */
  const clashes = [];
  for (const piece of pieces) {
    const [mine, disk] = typeof piece === "string" ? [piece, piece] : piece;
    if (mine !== disk) clashes.push({ from: text.length, to: text.length + mine.length, disk });
    text += mine;
  }
  return { text: text.slice(0, -1), clashes };
}

/** @param {Text} doc @param {Clash} clash @param {Side} side @returns {ChangeSpec} */
export function decided(doc, { from, to, disk }, side) {
  if (side === "mine") return [];
  const start = side === "both" ? to : from;
  if (to <= doc.length) return { from: start, to, insert: disk };
  const lastBreak = Math.max(start - 1, 0);
  const insert = (slice(doc, lastBreak, start) + disk).slice(0, -1);
  return { from: lastBreak, to: doc.length, insert };
}

/** The text if the disk won every open clash; null when there is none. @param {EditorState} state */
export function withTheDisksSides(state) {
  const clashes = state.field(clashField);
  if (!clashes.length) return null;
  const changes = state.changes(clashes.map((clash) => decided(state.doc, clash, "disk")));
  return changes.apply(state.doc).toString();
}
