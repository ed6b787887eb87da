/** @import { Answer, ApprovalCard as Card } from "../../core/protocol.js" */
import { send } from "../../core/socket.js";
import { Icon } from "../../ui/controls.js";
import { html } from "../../ui/html.js";

const ANSWERED = {
  once: ["check", "Allowed once"],
  always: ["check", "Always allowed"],
  deny: ["ban", "Denied"],
  withdrawn: ["ban", "Not answered"],
};

/** @param {{card: Card}} props */
export function ApprovalCard({ card }) {
  const { kind, subject, reason } = card.approval;
  if (card.answer) {
    const [icon, label] = ANSWERED[card.answer];
    return html`<p class="aside answered">
      <${Icon} name=${icon} /><span>${label}</span><code class="truncate" title=${subject}>${subject}</code>
    </p>`;
  }

  /** @param {Answer} answer */
  const reply = (answer) => () => send({ type: "answer_approval", id: card.id, answer });
  const question = kind === "command" ? "Run this command?" : "Overwrite this file?";
  return html`<article class="card approval-card" aria-label=${question}>
    <h3><${Icon} name="shield-alert" class="warn" />${question}</h3>
    <pre>${subject}</pre>
    ${reason && html`<p>${reason}</p>`}
    <div class="actions">
      <button class="button small primary" onClick=${reply("once")}>${kind === "command" ? "Run once" : "Overwrite"}</button>
      ${kind === "command" && html`<button class="button small" onClick=${reply("always")}>Always for this command</button>`}
      <button class="button small" onClick=${reply("deny")}>Deny</button>
    </div>
  </article>`;
}
