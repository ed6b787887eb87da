// Messages that were sent during a run, until the model has read them.
/** @import { WaitingMessage } from "../core/protocol.js" */
import { run } from "../core/conversation.js";
import { send } from "../core/socket.js";
import { IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { attach, typed } from "./outbox.js";

/** @param {WaitingMessage} message */
function takeBack({ id, text, references }) {
  if (!send({ type: "withdraw_message", id })) return;
  typed.value = [text, typed.value].filter(Boolean).join("\n\n");
  attach(references);
}

export const Waiting = () =>
  run.value.waiting.map(
    (message) => html`<section class="tray waiting" aria-label="Waiting message" key=${message.id}>
      <p>${message.text}</p>
      <${IconButton} icon="pencil" label="Take back to edit" onClick=${() => takeBack(message)} />
      <small>
        ${run.value.running ? "The agent reads this at its next step." : "Not read yet. It goes with Resume, or with your next message."}
      </small>
    </section>`,
  );
