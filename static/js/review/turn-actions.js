// What can be done with a turn once it has ended: review it, undo it, or run its plan.

/** @import { UserCard } from "../core/protocol.js" */
/** @import { Turn } from "./turns.js" */
import { ask, mode } from "../chat/outbox.js";
import { cards, run, running } from "../core/conversation.js";
import { attempt } from "../ui/attempt.js";
import { Icon } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { DialogForm } from "../ui/forms.js";
import { html } from "../ui/html.js";
import { toast } from "../ui/toasts.js";
import { CommandChanges, UndoList, undoableByCommands } from "./command-changes.js";
import { openTurnDiff } from "./turn-diff.js";
import { changeFiles, changesOf, conversationRoute, turnOf } from "./turns.js";

/** @param {Turn} turn @param {"undo" | "redo"} direction */
const move = (turn, direction) =>
  changeFiles(conversationRoute(`turns/${turn.id}/${direction}`)).then(({ refusals }) =>
    refusals.forEach(toast),
  );

/** @param {Turn} turn */
function undo(turn) {
  if (!undoableByCommands([turn]).length) return void attempt(move(turn, "undo"));
  openDialog(
    "Undo this turn",
    (close) =>
      html`<${DialogForm} action="Undo all" close=${close} submit=${() => move(turn, "undo")}><${UndoList} turns=${[turn]} /><//>`,
  );
}

/** The last turn's reply, if it was finished. */
function finishedPlan() {
  const all = cards.value?.map((slot) => slot.peek()) ?? [];
  const last = all.findLast(({ kind }) => kind === "reply" || kind === "user");
  return last?.kind === "reply" && !run.value.can_resume ? last.text.trim() : "";
}

/** @param {UserCard} request @param {string} plan */
function runPlan(request, plan) {
  if (mode.value === "plan") mode.value = "apply";
  // In full, because a compaction keeps only the start of a reply.
  ask(`${request.text}\n\nCarry out this plan:\n${plan}`, request.references);
}

/** @param {{request: UserCard, last: boolean}} props */
export function TurnActions({ request, last }) {
  if (request.mode === "plan") {
    const plan = last && finishedPlan();
    return (
      plan &&
      html`<div class="actions"><button class="button small primary" disabled=${running.value} onClick=${() => runPlan(request, plan)}>
      <${Icon} name="play" />Run this plan</button></div>`
    );
  }
  const turn = turnOf(request.id);
  if (!turn) return null;
  const changes = changesOf(turn);
  const undone = changes.filter((file) => file.undone).length;
  const left = turn.files.map((file) => file.left).filter(Boolean);
  return html`${
    changes.length > 0 &&
    html`<div class="actions turn-actions">
      <button class="button small" onClick=${() => openTurnDiff(turn.id)}><${Icon} name="file-diff" />Review</button>
      ${undone < changes.length && html`<button class="button small" onClick=${() => undo(turn)}><${Icon} name="undo-2" />Undo</button>`}
      ${undone > 0 && html`<button class="button small" onClick=${() => attempt(move(turn, "redo"))}><${Icon} name="redo-2" />Redo</button><span class="badge">${undone < changes.length || left.length ? "Partly undone" : "Undone"}</span>`}
    </div>`
  }${left.map((text) => html`<p class="aside"><${Icon} name="triangle-alert" /><span>${text}</span></p>`)}<${CommandChanges} turn=${turn} />`;
}
