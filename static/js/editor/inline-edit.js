// Rewrites the selected lines. The result is shown as a diff, and enters the text only if accepted.

/** @import { Buffer } from "./buffer.js" */
import { isolateHistory } from "@codemirror/commands";
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { post } from "../core/api.js";
import { messageOf } from "../core/format.js";
import { openDialog } from "../ui/dialog.js";
import { Diff } from "../ui/diff.js";
import { Field, Problem } from "../ui/forms.js";
import { html } from "../ui/html.js";

/** The whole lines that the selection touches. @param {Buffer} buffer */
export function selectedLines({ view: { state } }) {
  const { from, to, empty } = state.selection.main;
  const [first, last] = [state.doc.lineAt(from), state.doc.lineAt(empty ? to : to - 1)];
  return { first, last, text: state.sliceDoc(first.from, last.to) };
}

/** @param {{buffer: Buffer, lines: ReturnType<typeof selectedLines>, close: () => void}} props */
function InlineEdit({ buffer: { path, view }, lines: { first, last, text }, close }) {
  const task = useSignal("");
  const proposed = useSignal(/** @type {string | null} */ (null));
  const waiting = useSignal(false);
  const problem = useSignal("");
  useEffect(() => () => void (waiting.value && post("editor/stop-rewrite").catch(() => {})), []);

  /** @param {Event} event */
  async function propose(event) {
    event.preventDefault();
    [waiting.value, problem.value, proposed.value] = [true, "", null];
    try {
      const answer = await post("editor/rewrite", { path, selected: text, task: task.value });
      if (answer.text === text) problem.value = "The model changed nothing. Try other words.";
      else proposed.value = answer.text;
    } catch (error) {
      problem.value = messageOf(error);
    }
    waiting.value = false;
  }

  function accept() {
    if (view.state.sliceDoc(first.from, last.to) !== text)
      return void (problem.value =
        "These lines have changed or moved meanwhile. Select them again.");
    const changes = { from: first.from, to: last.to, insert: proposed.value ?? text };
    view.dispatch({ changes, annotations: isolateHistory.of("full") });
    close();
  }

  return html`<form class="stacked-form inline-edit" onSubmit=${propose}>
    <${Field} label="What should change?" text=${task} autofocus required />
    ${proposed.value !== null && html`<${Diff} path=${path} before=${text} after=${proposed.value} firstLine=${first.number} />`}
    <${Problem} text=${problem.value} />
    <footer>
      <button type="button" class="button" onClick=${close}>Cancel</button>
      <button class="button ${proposed.value === null ? "primary" : ""}" disabled=${waiting.value}>${waiting.value ? "Rewriting…" : "Rewrite"}</button>
      ${proposed.value !== null && html`<button type="button" class="button primary" onClick=${accept}>Accept</button>`}
    </footer>
  </form>`;
}

/** @param {Buffer} buffer */
export function editInline(buffer) {
  const lines = selectedLines(buffer);
  const { first, last } = lines;
  const title =
    first.number === last.number
      ? `Edit line ${first.number}`
      : `Edit lines ${first.number} to ${last.number}`;
  openDialog(title, (close) => html`<${InlineEdit} ...${{ buffer, lines, close }} />`);
}
