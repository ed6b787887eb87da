// The agent's question. A message sent while it is open answers it too.
/** @import { QuestionCard as Card } from "../../core/protocol.js" */
import { send } from "../../core/socket.js";
import { Icon } from "../../ui/controls.js";
import { html } from "../../ui/html.js";

/** @param {{card: Card}} props */
export function QuestionCard({ card: { id, question, answer, open } }) {
  /** @param {string} text */
  const reply = (text) => () => send({ type: "answer_question", id, text });
  const unanswered = answer === "" ? "Left to the agent" : "Not answered";
  return html`<article class="card question-card" aria-label="The agent's question" data-open=${open}>
    <h3><${Icon} name="message-square" /><span>${question.text}</span></h3>
    ${
      open
        ? html`${question.choices.map((choice) => html`<button class="button" onClick=${reply(choice)}>${choice}</button>`)}
            <footer>
              <span>${question.choices.length ? "Or type" : "Type"} your answer below.</span>
              <button class="quiet" onClick=${reply("")}>You decide</button>
            </footer>`
        : html`<p class="answer"><${Icon} name=${answer ? "check" : "ban"} class=${answer ? "good" : ""} /><span>${answer || unanswered}</span></p>`
    }
  </article>`;
}
