// What a turn's commands did to the files: what Undo takes back, and what it cannot.

/** @import { Turn } from "./turns.js" */
import { post } from "../core/api.js";
import { attempt } from "../ui/attempt.js";
import { Icon } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { conversationRoute } from "./turns.js";

const MOST_NAMED = 8;
const UNDOING = { made: "Delete", deleted: "Bring back", changed: "Change back" };

/** @param {string[]} paths */
const some = (paths) =>
  paths.slice(0, MOST_NAMED).join(", ") +
  (paths.length > MOST_NAMED ? ` and ${paths.length - MOST_NAMED} more` : "");

/** @param {Turn[]} turns */
export const undoableByCommands = (turns) =>
  turns.flatMap((turn) => turn.files).filter((file) => file.by_command && !file.undone);

/** @param {Turn} turn */
function notCovered({ uncovered, commands_complete: complete }) {
  if (!uncovered.length)
    return complete ? "" : "Commands may have changed files that Undo does not know of.";
  return `Undo cannot take back what commands did to ${some(uncovered)}${complete ? "" : ", and perhaps more"}. It covers no binary file, database or link, and nothing past its limits of size.`;
}

/** Shown before an Undo, since another program may have written one of them. @param {{turns: Turn[]}} props */
export function UndoList({ turns }) {
  const files = undoableByCommands(turns);
  if (!files.length) return null;
  return html`<p>These changed while a command ran. What Undo deletes of them goes to Deleted items, and Redo brings everything back.</p>
    <ul class="undo-list" tabindex="0" aria-label="Files that commands changed">
      ${files.map(({ path, effect }) => html`<li><span>${UNDOING[effect]}</span><code>${path}</code></li>`)}
    </ul>
    ${turns.map(notCovered).map((text) => text && html`<p class="hint">${text}</p>`)}`;
}

/** @param {{turn: Turn}} props */
export function CommandChanges({ turn }) {
  const covered = turn.files.filter((file) => file.by_command).map((file) => file.path);
  const left = notCovered(turn);
  const include = () => attempt(post(conversationRoute(`turns/${turn.id}/include`)));
  return html`${covered.length > 0 && html`<p class="aside"><${Icon} name="terminal" /><span>Commands changed ${some(covered)}.</span></p>`}
  ${left && html`<p class="aside"><${Icon} name="triangle-alert" /><span>${left}</span></p>`}
  ${
    turn.doubtful.length > 0 &&
    html`<p class="aside"><${Icon} name="triangle-alert" /><span>A command or a background job changed ${some(turn.doubtful)}. Undo leaves that alone. <button class="link" onClick=${include}>Include in Review and Undo</button></span></p>`
  }`;
}
