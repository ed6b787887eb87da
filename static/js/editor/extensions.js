// How CodeMirror is set up. Its colours are in css/editor.css.
/** @import { Extension } from "@codemirror/state" */
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  completeAnyWord,
  moveCompletionSelection,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  foldGutter,
  foldKeymap,
  indentOnInput,
  syntaxHighlighting,
} from "@codemirror/language";
import {
  highlightSelectionMatches,
  openSearchPanel,
  search,
  searchKeymap,
} from "@codemirror/search";
import { Compartment, EditorState } from "@codemirror/state";
import {
  EditorView,
  ViewPlugin,
  drawSelection,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { computed } from "@preact/signals";
import { editorExtensions } from "../core/registry.js";
import { settings } from "../core/settings.js";
import { highlighter, languageOfFile } from "../ui/languages.js";
import { indentation, insertIndentation } from "./style.js";

/** @param {boolean} open */
const foldMarker = (open) =>
  Object.assign(document.createElement("span"), {
    className: `icon icon-chevron-${open ? "down" : "right"}`,
  });

const language = new Compartment();

/** @param {string} label */
const named = (label) => EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" });

const WORKBENCH_KEYS = ["Mod-i", "Mod-g", "Alt-l"];

const wraps = computed(() => settings.value.word_wrap !== false);
const wrapping = [
  EditorView.contentAttributes.of(() => (wraps.peek() ? { class: "cm-lineWrapping" } : null)),
  ViewPlugin.define((view) => ({
    destroy: wraps.subscribe(() => queueMicrotask(() => view.dispatch())),
  })),
];
const wordsInTheFile = { autocomplete: completeAnyWord };

// Left to the browser, several lines at once (as from dictation) make CodeMirror read the page
// back, and it then loses the line break at the top of what it has drawn.
const linesAtOnce = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    if (inputType !== "insertText" || !data?.includes("\n") || view.state.readOnly) return false;
    view.dispatch(view.state.replaceSelection(data), { userEvent: "input", scrollIntoView: true });
    return true;
  },
});

/** @param {EditorView} view */
const acceptPickedOrFirst = (view) =>
  acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view));

const common = [
  language.of([]),
  wrapping,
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
  indentation.of([]),
  linesAtOnce,
  foldGutter({ markerDOM: foldMarker }),
  drawSelection(),
  indentOnInput(),
  bracketMatching(),
  closeBrackets(),
  autocompletion({ selectOnOpen: false }), // So Enter takes a suggestion only once one is picked.
  EditorView.clickAddsSelectionRange.of((event) => event.altKey),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSelectionMatches(),
  search({ top: true }),
  keymap.of([
    ...closeBracketsKeymap,
    ...[...defaultKeymap, ...searchKeymap].filter(({ key }) => !WORKBENCH_KEYS.includes(key ?? "")),
    { key: "Mod-h", run: openSearchPanel, preventDefault: true },
    { key: "Tab", run: acceptPickedOrFirst },
    ...historyKeymap,
    ...foldKeymap,
    { ...indentWithTab, run: insertIndentation },
  ]),
];

/** @param {EditorView} view @param {string} path */
export async function addLanguage(view, path) {
  const support = await languageOfFile(path)?.load();
  const isCode = support && support.language.name !== "markdown";
  const words = isCode ? support.language.data.of(wordsInTheFile) : [];
  view.dispatch({ effects: language.reconfigure([support ?? [], words]) });
}
