import { computed } from "@preact/signals";
import { cards, conversationId, openConversation } from "../core/conversation.js";
import { conversations } from "../core/project.js";
import { chatTrays } from "../core/registry.js";
import { SetupCard } from "../setup/setup-card.js";
import { Icon, IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { openMenu } from "../ui/menu.js";
import { ActivityLine } from "./activity-line.js";
import { Composer } from "./composer.js";
import { CONVERSATION_ACTIONS, startConversation } from "./conversation-actions.js";
import { Examples } from "./examples.js";
import { Jobs } from "./jobs.js";
import { Todos } from "./todos.js";
import { Transcript } from "./transcript.js";
import { Waiting } from "./waiting.js";

const UNTITLED = "New conversation";
const isLoaded = computed(() => cards.value !== null);
const isEmpty = computed(() => cards.value?.length === 0);

function Switcher() {
  const id = conversationId.value ?? "";
  const listed = conversations.value;
  const all = listed.some((other) => other.id === id)
    ? listed
    : [{ id, title: "", running: false }, ...listed];
  /** @param {{currentTarget: HTMLSelectElement}} event */
  const onChange = ({ currentTarget }) => openConversation(currentTarget.value);
  return html`<div class="switcher">
    <${Icon} name="message-square" />
    <select aria-label="Switch conversation" value=${id} onChange=${onChange}>
      ${all.map(
        (other) => html`<option key=${other.id} value=${other.id}>
          ${other.running && other.id !== id ? "Running: " : ""}${other.title || UNTITLED}
        </option>`,
      )}
    </select>
    <${Icon} name="chevron-down" />
  </div>`;
}

export const ChatPanel = () =>
  html`<aside class="panel chat" aria-label="Chat">
    <header class="panel-header">
      <${Switcher} />
      <${IconButton} icon="square-pen" label=${UNTITLED} onClick=${startConversation} />
      <${IconButton} icon="ellipsis" label="More for this conversation" aria-haspopup="menu" disabled=${isEmpty.value}
        onClick=${(/** @type {Event} */ event) => openMenu(event, CONVERSATION_ACTIONS)} />
    </header>
    <${SetupCard} />
    ${isEmpty.value ? html`<${Examples} />` : html`<${Transcript} key=${isLoaded.value && conversationId.value} />`}
    <div class="trays"><${Waiting} /><${Todos} /><${Jobs} />${chatTrays.map((Tray) => html`<${Tray} />`)}</div>
    <${ActivityLine} />
    <${Composer} />
  </aside>`;
