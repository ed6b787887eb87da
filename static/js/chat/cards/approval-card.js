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

/** The question, its yes, and its "always" where it has one. @type {Record<Card["approval"]["kind"], string[]>} */
const QUESTIONS = {
  command: ["Run this command?", "Run once", "Always for this command"],
  overwrite: ["Overwrite this file?", "Overwrite"],
  edit: ["Make this edit?", "Apply"],
  decision: ["Record this decision?", "Record"],
  server: ["Use this MCP server?", "Until webide closes", "Always for this server"],
  tool: ["Call this tool?", "Call once", "Always for this tool"],
};
/** @type {Record<string, string>} */
const TONES = { "+": "good", "-": "bad" };

/** @param {Card["approval"]} approval */
function Reason({ kind, reason }) {
  if (!reason || kind === "overwrite" || kind === "decision")
    return reason && html`<p>${reason}</p>`;
  const lines = reason
    .split("\n")
    .map((line) => html`<span class=${kind === "edit" && TONES[line[0]]}>${line + "\n"}</span>`);
  return html`<pre class="reason" tabindex="0">${lines}</pre>`;
}

/** @param {{card: Card}} props */
export function ApprovalCard({ card }) {
  const { kind, subject } = card.approval;
  if (card.answer) {
    const [icon, label] = ANSWERED[card.answer];
    return html`<p class="aside answered">
      <${Icon} name=${icon} /><span>${label}</span><code class="truncate" title=${subject}>${subject}</code>
    </p>`;
  }

  /** @param {Answer} answer */
  const reply = (answer) => () => send({ type: "answer_approval", id: card.id, answer });
  const [question, yes, always] = QUESTIONS[kind];
  return html`<article class="card approval-card" aria-label=${question}>
    <h3><${Icon} name="shield-alert" class="warn" />${question}</h3>
    <pre>${subject}</pre>
    <${Reason} ...${card.approval} />
    <div class="actions">
      <button class="button small primary" onClick=${reply("once")}>${yes}</button>
      ${always && html`<button class="button small" onClick=${reply("always")}>${always}</button>`}
      <button class="button small" onClick=${reply("deny")}>Deny</button>
    </div>
  </article>`;
}
