// Marks on the lines that the agent changed. They move with the text as the user edits.
/** @import { DecorationSet } from "@codemirror/view" */
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";

const mark = Decoration.line({ class: "cm-agent-line" });

/** @type {import("@codemirror/state").StateEffectType<DecorationSet>} */
const setMarks = StateEffect.define();

export const changedLines = StateField.define({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) =>
    effects.find((effect) => effect.is(setMarks))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** @param {EditorView} view @param {[number, number][]} ranges 1-based and inclusive */
export function markChangedLines(view, ranges) {
  const { doc } = view.state;
  const marks = [];
  for (const [first, last] of ranges) {
    for (let line = Math.max(1, first); line <= Math.min(last, doc.lines); line += 1) {
      marks.push(mark.range(doc.line(line).from));
    }
  }
  view.dispatch({ effects: setMarks.of(Decoration.set(marks, true)) });
}
