// Shows each failure in the editor, below its line. It moves with the text until its next result.
/** @import { Text } from "@codemirror/state" */
/** @import { Result } from "./running.js" */
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, WidgetType } from "@codemirror/view";
import { computed } from "@preact/signals";
import { render } from "preact";
import { plural } from "../core/format.js";
import { html } from "../ui/html.js";
import { FixButton, wordsOf } from "./failure.js";
import { failures, nameOf } from "./running.js";

const failedLine = Decoration.line({ class: "test-failed-line" });
const replaceMarks = StateEffect.define();

class FailureNote extends WidgetType {
  /** @param {Result[]} results all that failed at one line */
  constructor(results) {
    super();
    this.results = results;
  }

  toDOM() {
    const [first, ...others] = this.results;
    const note = Object.assign(document.createElement("div"), { className: "test-note" });
    render(
      html`<div>
        <strong>${nameOf(first)} failed${others.length > 0 && `, and ${plural(others.length, "other")}`}</strong>
        <pre>${wordsOf(first)}</pre>
        <${FixButton} result=${first} />
      </div>`,
      note,
    );
    return note;
  }

  /** @param {HTMLElement} note */
  destroy(note) {
    render(null, note);
  }
}

/** @param {string} path @param {Text} doc */
function marksFor(path, doc) {
  /** @type {Map<number, Result[]>} */
  const byLine = new Map();
  for (const result of failures.peek()) {
    const line = [result.at, result.cause].find((place) => place?.path === path)?.line;
    if (line && line <= doc.lines) byLine.set(line, [...(byLine.get(line) ?? []), result]);
  }
  const marks = [...byLine].flatMap(([number, results]) => {
    const { from, to } = doc.line(number);
    const note = Decoration.widget({ widget: new FailureNote(results), block: true, side: 1 });
    return [failedLine.range(from), note.range(to)];
  });
  return Decoration.set(marks, true);
}

/** @param {string} path */
export function failureMarks(path) {
  const own = computed(() =>
    JSON.stringify(
      failures.value.filter(({ at, cause }) => [at?.path, cause?.path].includes(path)),
    ),
  );
  const marks = StateField.define({
    create: ({ doc }) => marksFor(path, doc),
    update(value, { startState, newDoc, docChanged, changes, effects }) {
      const hasLoaded = docChanged && startState.doc.length === 0;
      const isStale = hasLoaded || effects.some((effect) => effect.is(replaceMarks));
      return isStale ? marksFor(path, newDoc) : value.map(changes);
    },
    provide: (field) => EditorView.decorations.from(field),
  });
  const following = ViewPlugin.define((view) => {
    let shown = own.peek();
    const destroy = own.subscribe((now) => {
      if (now !== shown) view.dispatch({ effects: replaceMarks.of(null) });
      shown = now;
    });
    return { destroy };
  });
  return [marks, following];
}
