// A message, which can be edited and sent again. The conversation as it was stays as a version.

/** @import { SteeringCard as Steering, UserCard as Card } from "../../core/protocol.js" */
import { signal } from "@preact/signals";
import { post } from "../../core/api.js";
import { cards, openConversation, running } from "../../core/conversation.js";
import { requireSaved } from "../../editor/tabs.js";
import { UndoList } from "../../review/command-changes.js";
import { changesFrom, conversationRoute, turnOf, turnsFrom } from "../../review/turns.js";
import { attempt } from "../../ui/attempt.js";
import { IconButton } from "../../ui/controls.js";
import { openDialog } from "../../ui/dialog.js";
import { DialogForm, Field } from "../../ui/forms.js";
import { html } from "../../ui/html.js";
import { toast } from "../../ui/toasts.js";
import { mode } from "../outbox.js";
import { References } from "../references.js";

/** A request, and what was sent during its run. @param {Card} request */
function wordsOf(request) {
  const later = (cards.value ?? [])
    .map((slot) => slot.peek())
    .filter(({ id }) => +id > +request.id);
  const end = later.findIndex(({ kind }) => kind === "user");
  const added = later
    .slice(0, end < 0 ? undefined : end)
    .filter((card) => card.kind === "steering");
  return [request, ...added].map(({ text }) => text).join("\n\n");
}

/** @param {Card} card @param {string} text @param {boolean} undo */
async function resend(card, text, undo) {
  await requireSaved();
  const { conversation, refusals } = await post(conversationRoute(`turns/${card.id}/resend`), {
    text,
    undo,
    mode: mode.value,
  });
  refusals.forEach(toast);
  openConversation(conversation);
}

/** @param {Card} card @param {string} title */
function edit(card, title) {
  const text = signal(wordsOf(card));
  const undo = signal(true);
  const changed = changesFrom(Number(card.id));
  openDialog(
    title,
    (
      close,
    ) => html`<${DialogForm} action="Send again" close=${close} submit=${() => resend(card, text.value, undo.value)}>
      <${Field} label="Your message" text=${text} rows=${6} autofocus required />
      ${changed && html`<label class="check"><input type="checkbox" checked onChange=${() => (undo.value = !undo.value)} />First undo the agent's edits from here on</label>`}
      <${UndoList} turns=${turnsFrom(Number(card.id))} />
    <//>`,
  );
}

/** @param {Card} card */
const retry = (card) =>
  changesFrom(Number(card.id)) ? edit(card, "Retry") : attempt(resend(card, wordsOf(card), false));

/** @param {{card: Steering}} props */
export const SteeringCard = ({ card }) =>
  html`<div class="request steering">
    <p class="user-card">${card.text}</p>
    <${References} references=${card.references} />
  </div>`;

/** @param {{card: Card}} props */
export function UserCard({ card }) {
  const { earlier_version: earlier, later_version: later } = turnOf(card.id) ?? {};
  return html`<div class="request">
    <p class="user-card">${card.text}</p>
    <${References} references=${card.references} />
    <div class="request-actions">
      ${card.mode !== "apply" && html`<span class="badge">${card.mode === "plan" ? "Plan only" : "Ask first"}</span>`}
      ${earlier && html`<button class="link" onClick=${() => openConversation(earlier)}>Earlier version</button>`}
      ${later && html`<button class="link" onClick=${() => openConversation(later)}>Later version</button>`}
      <${IconButton} icon="pencil" label="Edit and resend" disabled=${running.value} onClick=${() => edit(card, "Edit and resend")} />
      <${IconButton} icon="rotate-cw" label="Retry" disabled=${running.value} onClick=${() => retry(card)} />
    </div>
  </div>`;
}
