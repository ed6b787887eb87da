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

/** @type {Partial<typeof ANSWERED>} */
const TRUST_ANSWERED = {
  once: ["check", "Trusted for one run"],
  always: ["check", "Trusted"],
  deny: ["ban", "Not trusted"],
};

/** Each question with its buttons, the main one first. @type {Record<Card["approval"]["kind"], [string, Partial<Record<Answer, string>>]>} */
const QUESTIONS = {
  command: ["Run this command?", { once: "Run once", always: "Always for this command" }],
  overwrite: ["Overwrite this file?", { once: "Overwrite" }],
  edit: ["Make this edit?", { once: "Apply" }],
  decision: ["Record this decision?", { once: "Record" }],
  server: [
    "Use this MCP server?",
    { once: "Until webide closes", always: "Always for this server" },
  ],
  tool: ["Call this tool?", { once: "Call once", always: "Always for this tool" }],
  trust: ["Do you trust this folder?", { always: "Trust this folder", deny: "Stay restricted" }],
  checks: [
    "Run checks without a sandbox?",
    { always: "Always in this folder", once: "For this run" },
  ],
  secret: ["Send this file of secrets?", { once: "Send", deny: "Don't send" }],
};
const CODE_REASONS = ["edit", "server", "tool"];
/** @type {Record<string, string>} */
const TONES = { "+": "good", "-": "bad" };

/** @param {Card["approval"]} approval */
function Reason({ kind, reason }) {
  if (!reason || !CODE_REASONS.includes(kind)) return reason && html`<p>${reason}</p>`;
  const lines = reason
    .split("\n")
    .map((line) => html`<span class=${kind === "edit" && TONES[line[0]]}>${line + "\n"}</span>`);
  return html`<pre class="reason" tabindex="0">${lines}</pre>`;
}

/** @param {{card: Card}} props */
export function ApprovalCard({ card }) {
  const { kind, subject } = card.approval;
  if (card.answer) {
    const [icon, label] =
      (kind === "trust" && TRUST_ANSWERED[card.answer]) || ANSWERED[card.answer];
    return html`<p class="aside answered">
      <${Icon} name=${icon} /><span>${label}</span><code class="truncate" title=${subject}>${subject}</code>
    </p>`;
  }

  /** @param {Answer} answer */
  const reply = (answer) => () => send({ type: "answer_approval", id: card.id, answer });
  const [question, labels] = QUESTIONS[kind];
  const buttons = /** @type {[Answer, string][]} */ (
    Object.entries({ ...labels, deny: labels.deny ?? "Deny" })
  );
  return html`<article class="card approval-card" aria-label=${question}>
    <h3><${Icon} name="shield-alert" class="warn" />${question}</h3>
    <pre>${subject}</pre>
    <${Reason} ...${card.approval} />
    <div class="actions">
      ${buttons.map(
        ([answer, label], place) =>
          html`<button class="button small ${place ? "" : "primary"}" onClick=${reply(answer)}>${label}</button>`,
      )}
    </div>
  </article>`;
}
