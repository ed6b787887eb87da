// How a file is indented and tidied: by the user's choice, its .editorconfig, or its own habit.
/** @import { Text } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */
import { indentMore, isolateHistory } from "@codemirror/commands";
import { getIndentUnit, indentUnit } from "@codemirror/language";
import { Compartment, EditorSelection, EditorState, countColumn } from "@codemirror/state";
import { signal } from "@preact/signals";

/**
 * @typedef {object} Style What .editorconfig says.
 * @property {boolean | null} [tabs]
 * @property {number | null} [indent_size]
 * @property {number | null} [tab_width]
 * @property {string | null} [ending]
 * @property {boolean} [trim_trailing_whitespace]
 * @property {boolean} [insert_final_newline]
 * @property {string} [problem]
 *
 * @typedef {{tabs: boolean, size: number, tabWidth: number}} Indentation
 */

const SAMPLED_LINES = 500;
const TAB_WIDTH = 4;
/** Spaces in a recipe are a syntax error, whatever a catch-all section of .editorconfig says. */
const NEEDS_TABS = /(^|\/)(GNU)?makefile(\.(am|in))?$|\.(mk|tsv)$/i;

export const indentation = new Compartment();

/** The commonest way in which lines step in. @param {Text} doc @param {string} path */
function habit(doc, path) {
  const votes = new Map([2, 4, 3, 8].map((size) => [size, 0]));
  let [tabbed, spaced, above] = [0, 0, 0];
  for (const line of doc.iterLines(1, Math.min(doc.lines, SAMPLED_LINES) + 1)) {
    const depth = line.search(/[^ ]/);
    if (depth < 0) continue;
    if (line[0] === "\t") tabbed += 1;
    else if (depth > 1) spaced += 1;
    const count = votes.get(depth - above);
    if (count !== undefined) votes.set(depth - above, count + 1);
    above = depth;
  }
  const [[size, count]] = [...votes].sort((a, b) => b[1] - a[1]);
  return {
    tabs: tabbed + spaced ? tabbed > spaced : path.endsWith(".go"),
    size: count ? size : /\.(pyi?|rs|java|cs|php)$/.test(path) ? 4 : 2,
  };
}

/** Tab: up to the next stop at each cursor, or a step in for selected lines. @param {EditorView} view */
export function insertIndentation(view) {
  const { state } = view;
  if (state.selection.ranges.some(({ empty }) => !empty)) return indentMore(view);
  const size = getIndentUnit(state);
  const typed = state.changeByRange(({ head }) => {
    const column = countColumn(state.sliceDoc(state.doc.lineAt(head).from, head), state.tabSize);
    const insert = state.facet(indentUnit) === "\t" ? "\t" : " ".repeat(size - (column % size));
    return { changes: { from: head, insert }, range: EditorSelection.cursor(head + insert.length) };
  });
  view.dispatch(typed, { userEvent: "input.indent", scrollIntoView: true });
  return true;
}

export class FileStyle {
  indentation = signal(/** @type {Indentation} */ ({ tabs: false, size: 0, tabWidth: 0 }));
  problem = signal("");
  /** What .editorconfig asks for. */
  ending = signal("");
  /** Picked in the status bar. Like a picked indentation, it holds until the tab is closed. @type {string | undefined} */
  chosenEnding;
  #isChosen = false;
  /** @type {Style} */
  #said = {};
  #view;

  /** @param {EditorView} view @param {string} path */
  constructor(view, path) {
    this.#view = view;
    this.follow(path, {});
  }

  /** @param {string} path @param {Style} said */
  follow(path, said) {
    this.#said = said;
    this.problem.value = said.problem ?? "";
    this.ending.value = said.ending ?? "";
    if (this.#isChosen) return;
    const used = habit(this.#view.state.doc, path);
    this.#indent({
      tabs: NEEDS_TABS.test(path) || (said.tabs ?? used.tabs),
      size: said.indent_size ?? used.size,
      tabWidth: said.tab_width ?? TAB_WIDTH,
    });
  }

  /** @param {Partial<Indentation>} chosen */
  choose(chosen) {
    this.#isChosen = true;
    this.#indent({ ...this.indentation.value, ...chosen });
  }

  /** What .editorconfig asks for before a save, as one step of Undo. */
  tidy() {
    const { doc, selection } = this.#view.state;
    const trims = this.#said.trim_trailing_whitespace;
    const changes = [];
    for (let number = 1; trims && number <= doc.lines; number += 1) {
      const { from, to, text } = doc.line(number);
      let kept = text.length;
      while (kept && " \t".includes(text[kept - 1])) kept -= 1;
      if (from + kept < to) changes.push({ from: from + kept, to });
    }
    const last = doc.line(doc.lines).text;
    if (this.#said.insert_final_newline && (trims ? /[^ \t]/.test(last) : last))
      changes.push({ from: doc.length, insert: "\n" });
    if (!changes.length) return;
    const tidied = this.#view.state.changes(changes);
    const annotations = isolateHistory.of("full");
    this.#view.dispatch({ changes: tidied, selection: selection.map(tidied, -1), annotations });
  }

  /** @param {Indentation} wanted */
  #indent(wanted) {
    if (JSON.stringify(wanted) === JSON.stringify(this.indentation.peek())) return;
    this.indentation.value = wanted;
    const unit = indentUnit.of(wanted.tabs ? "\t" : " ".repeat(wanted.size));
    const effects = indentation.reconfigure([unit, EditorState.tabSize.of(wanted.tabWidth)]);
    this.#view.dispatch({ effects });
  }
}
