// Says in the chat that a reminder was seen and not set, and offers the command that sets one.

/** @import { Dropped } from "./items.js" */
import { focusComposer, typed } from "../chat/outbox.js";
import { post } from "../core/api.js";
import { conversationId } from "../core/conversation.js";
import { attempt } from "../ui/attempt.js";
import { Icon, IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { agenda } from "./items.js";

const MAX_SHOWN = 3;

/** @param {Dropped} dropped */
const dismiss = ({ id }) => attempt(post(`followups/${id}/dismiss-dropped`));

/** @param {Dropped} dropped */
function offerCommand(dropped) {
  typed.value = `/remind ${dropped.subject} `;
  focusComposer();
  dismiss(dropped);
}

export const DroppedReminders = () =>
  agenda.value.value?.dropped
    .filter(({ conversation }) => conversation === conversationId.value)
    .slice(-MAX_SHOWN)
    .map(
      (
        dropped,
      ) => html`<div class="banner" style="flex-wrap: nowrap" role="status" aria-label="No reminder was set">
        <${Icon} name="alarm-clock" />
        <p>No reminder was set for “${dropped.subject}”, because ${dropped.reason}.</p>
        <button class="button small" disabled=${Boolean(typed.value.trim())} title="It needs an empty message box" onClick=${() => offerCommand(dropped)}>Use /remind</button>
        <${IconButton} icon="x" label="Dismiss" onClick=${() => dismiss(dropped)} />
      </div>`,
    );
