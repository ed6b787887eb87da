/** @import { Evidence, Item } from "./items.js" */
import { focusComposer, typed } from "../chat/outbox.js";
import { post } from "../core/api.js";
import { conversationId, openConversation } from "../core/conversation.js";
import { settings } from "../core/settings.js";
import { openFile } from "../editor/tabs.js";
import { attempt } from "../ui/attempt.js";
import { IconButton } from "../ui/controls.js";
import { Problem } from "../ui/forms.js";
import { html } from "../ui/html.js";
import { agenda, answer, askWhen, nextTime } from "./items.js";
import { explain } from "./why-now.js";

/** It only fills the composer: sending is the user's to do. @param {Item} item */
async function continueInChat(item) {
  await answer(item, "continue");
  if (item.conversation && item.conversation !== conversationId.value)
    openConversation(item.conversation);
  typed.value = [typed.value.trim(), `Back to this: ${item.subject}`].filter(Boolean).join("\n");
  focusComposer();
}

/** @param {Evidence} props */
const Proof = ({ label, lines, paths, output }) =>
  html`<div class="evidence">
    <strong>${label}</strong>${lines.map((line) => html`<span>${line}</span>`)}
    ${paths.map((path) => html`<button class="link place truncate" onClick=${() => openFile(path)}>${path}</button>`)}
    ${output && html`<pre>${output}</pre>`}
  </div>`;

/** @param {{label: string, act: () => unknown, primary?: boolean}} props */
const Action = ({ label, act, primary }) =>
  html`<button class="button small ${primary ? "primary" : ""}" onClick=${() => attempt(Promise.resolve(act()))}>${label}</button>`;

/** @param {{item: Item}} props */
const DueCard = ({ item }) =>
  html`<article class="card side-card due" aria-label=${item.subject}>
    <small>${item.card?.text}</small><strong>${item.subject}</strong>
    ${item.card?.evidence.map((each) => html`<${Proof} ...${each} />`)}
    <div class="actions">
      <${Action} label="Done" primary act=${() => answer(item, "done")} />
      <${Action} label="Snooze" act=${() => askWhen(item, "snooze")} />
      <${Action} label="Continue in chat" act=${() => continueInChat(item)} />
      <${Action} label="Never" act=${() => answer(item, "never")} />
      <${Action} label="Why now?" act=${() => explain(item)} />
    </div>
  </article>`;

/** @param {{item: Item}} props */
export const Coming = ({ item }) =>
  html`<div class="coming">
    <p><strong>${item.subject}</strong><small>${nextTime(item)}</small></p>
    <${IconButton} icon="clock" label="Change the time of ${item.subject}" onClick=${() => askWhen(item, "move")} />
    <${IconButton} icon="bell-off" label="Dismiss ${item.subject}" onClick=${() => attempt(answer(item, "dismiss"))} />
  </div>`;

/** @param {{title: string, rows: {text: string, detail?: string, label: string, act: () => Promise<unknown>}[]}} props */
const Past = ({ title, rows }) =>
  rows.length > 0 &&
  html`<details class="side-form">
    <summary>${title}</summary>
    ${rows.map(
      ({ text, detail, label, act }) => html`<div class="coming">
        <p>${text}<small>${detail}</small></p><${IconButton} icon="undo-2" label="${label} ${text}" onClick=${() => attempt(act())} />
      </div>`,
    )}
  </details>`;

export function FollowupsPanel() {
  const { open = [], closed = [], muted = [] } = agenda.value.value ?? {};
  const isOn = settings.value.followups !== false;
  const coming = open.filter(({ card }) => !card);
  const hint = isOn
    ? "Say “check the build in ten minutes”, or type /remind, and it comes back here."
    : "Follow-ups are off.";
  return html`<section class="side-view" aria-label="Follow-ups">
    <header class="panel-header">
      <h2>Follow-ups</h2>
      <${IconButton} icon=${isOn ? "bell" : "bell-off"} label="Turn follow-ups ${isOn ? "off" : "on"}" onClick=${() => attempt(post("settings", { followups: !isOn }))} />
    </header>
    <${Problem} text=${agenda.problem.value} />
    ${(!isOn || !open.length) && html`<p class="hint">${hint}</p>`}
    <div class="rows">
      ${open.map((item) => item.card && html`<${DueCard} key=${item.id} item=${item} />`)}
      ${coming.length > 0 && html`<h3>Coming up</h3>`}${coming.map((item) => html`<${Coming} key=${item.id} item=${item} />`)}
      <${Past} title="Closed" rows=${closed.map((item) => ({ text: item.subject, detail: item.ending, label: "Reopen", act: () => answer(item, "reopen") }))} />
      <${Past} title="Muted topics" rows=${muted.map((topic) => ({ text: topic, label: "Unmute", act: () => post("followups/unmute", { topic }) }))} />
    </div>
  </section>`;
}
