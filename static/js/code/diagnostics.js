// The problems of the text as it is typed, from its language server and from the parsers.
/** @import { Text } from "@codemirror/state" */
/** @import { EditorView } from "@codemirror/view" */
/** @import { Finding } from "./problems.js" */
/** @import { Position } from "./servers.js" */
import { lintGutter, linter, nextDiagnostic } from "@codemirror/lint";
import { StateEffect } from "@codemirror/state";
import { ViewPlugin, keymap } from "@codemirror/view";
import { effect } from "@preact/signals";
import { post } from "../core/api.js";
import { activeBuffer } from "../editor/tabs.js";
import { fix } from "../preview/fix-this.js";
import { faultOf, forget, note } from "./problems.js";
import { MAX_CHARACTERS, described, revision, serverFor } from "./servers.js";

const DELAY_MS = 250;

const again = StateEffect.define();

/** @param {Text} doc @param {Position} position */
function offsetOf(doc, { line, character }) {
  const { from, to } = doc.line(Math.min(line + 1, doc.lines));
  return Math.min(from + character, to);
}

/** @param {Text} doc @param {Finding} found */
function marked(doc, found) {
  const { start, end, message, severity } = found;
  const line = doc.line(Math.min(start.line + 1, doc.lines));
  return {
    from: end ? offsetOf(doc, start) : line.to - line.text.trimStart().length,
    to: end ? offsetOf(doc, end) : line.to,
    message,
    severity,
    actions: [{ name: "Fix this", apply: () => fix(faultOf(found)) }],
  };
}

/** @param {EditorView} view @param {string} path */
async function check(view, path) {
  const { doc } = view.state;
  if (doc.length > MAX_CHARACTERS) return [];
  /** @type {{problems: Finding[], is_late: boolean} | null} */
  const answer = await post("code/diagnostics", described(path, doc)).catch(() => null);
  if (!answer || view.state.doc !== doc) return [];
  note(path, answer.problems);
  if (answer.is_late) setTimeout(() => checkAgain(view));
  return answer.problems.map((found) => marked(doc, found));
}

/** A hidden tab is checked when it is next shown. @param {EditorView} view */
const checkAgain = (view) => view.dom.isConnected && view.dispatch({ effects: again.of(null) });

/** A server's findings depend on other files too. @param {string} path */
const followOtherFiles = (path) =>
  ViewPlugin.define((view) => {
    const stop = effect(() => {
      if (!serverFor(path)) return;
      void [revision.value, activeBuffer.value];
      setTimeout(() => checkAgain(view));
    });
    return { destroy: () => (stop(), forget(path)) };
  });

/** @param {string} path */
export const diagnostics = (path) => [
  lintGutter(),
  keymap.of([{ key: "F8", run: nextDiagnostic }]),
  followOtherFiles(path),
  linter((view) => check(view, path), {
    delay: DELAY_MS,
    needsRefresh: ({ transactions }) =>
      transactions.some(({ effects }) => effects.some((each) => each.is(again))),
  }),
];
