// How CodeMirror is set up. Its colours are in css/editor.css.
/** @import { Extension } from "@codemirror/state" */
import { autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  foldGutter,
  foldKeymap,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, StateEffect } from "@codemirror/state";
import {
  EditorView,
  drawSelection,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { editorExtensions } from "../core/registry.js";
import { highlighter, languageOfFile } from "../ui/languages.js";

/** @param {boolean} open */
const foldMarker = (open) =>
  Object.assign(document.createElement("span"), {
    className: `icon icon-chevron-${open ? "down" : "right"}`,
  });

const language = new Compartment();

/** @param {string} label */
const named = (label) => EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" });

const common = [
  language.of([]),
  EditorView.lineWrapping,
  lineNumbers(),
  highlightSpecialChars(),
  syntaxHighlighting(highlighter),
];

/** @param {string} path @returns {Extension} */
export const draftExtensions = (path) => [
  common,
  named(`Draft of ${path}`),
  EditorState.readOnly.of(true),
  EditorView.editable.of(false),
];

/** @param {string} path @returns {Extension} */
export const fileExtensions = (path) => [
  named(`Contents of ${path}`),
  editorExtensions.map((extensionFor) => extensionFor(path)),
];

export const editingExtensions = [
  common,
  EditorState.allowMultipleSelections.of(true),
  history(),
  foldGutter({ markerDOM: foldMarker }),
  drawSelection(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  autocompletion(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSelectionMatches(),
  search({ top: true }),
  keymap.of([
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...searchKeymap,
    ...historyKeymap,
    ...foldKeymap,
    indentWithTab,
  ]),
];

/** @param {EditorView} view @param {Extension} extension */
const extend = (view, extension) =>
  view.dispatch({ effects: StateEffect.appendConfig.of(extension) });

/** @param {EditorView} view @param {string} path */
export async function addLanguage(view, path) {
  const support = await languageOfFile(path)?.load();
  view.dispatch({ effects: language.reconfigure(support ?? []) });
}

/** Indents as the file already does. @param {EditorView} view @param {string} path */
export function adoptIndentation(view, path) {
  const used = view.state.sliceDoc(0, 10_000).match(/^(\t| {4}| {2})(?=\S)/m)?.[1];
  extend(view, indentUnit.of(used ?? (path.endsWith(".py") ? "    " : "  ")));
}
