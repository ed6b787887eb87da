// The conversation's cards, top to bottom.
/** @import { Signal } from "@preact/signals" */
/** @import { Card, NoteCard, UserCard as Request } from "../core/protocol.js" */
import { useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { cards, running } from "../core/conversation.js";
import { TurnActions } from "../review/turn-actions.js";
import { Icon, IconButton } from "../ui/controls.js";
import { useFollowEnd } from "../ui/follow-end.js";
import { html } from "../ui/html.js";
import { ApprovalCard } from "./cards/approval-card.js";
import { ClosingCard } from "./cards/closing-card.js";
import { FileCard } from "./cards/file-card.js";
import { QuestionCard } from "./cards/question-card.js";
import { ThoughtCard } from "./cards/thought-card.js";
import { ToolCard } from "./cards/tool-card.js";
import { SteeringCard, UserCard } from "./cards/user-card.js";
import { Markdown } from "./markdown.js";

const SHOWN_AT_ONCE = 150;

/** @param {{card: NoteCard}} props */
const Note = ({ card }) =>
  card.text
    ? html`<details class="note">
        <summary class="aside">
          <${Icon} name="info" /><span>${card.title}</span><${Icon} name="chevron-right" class="twist" />
        </summary>
        <p>${card.text}</p>
      </details>`
    : html`<p class="aside note"><${Icon} name="info" /><span>${card.title}</span></p>`;

/** @param {{slot: Signal<Card>, last: boolean, inLatestRun: boolean, request?: Request}} props `request`: the one that this card is the last word on */
function AnyCard({ slot, last, inLatestRun, request }) {
  const card = slot.value;
  switch (card.kind) {
    case "user":
      return html`<${UserCard} card=${card} />`;
    case "steering":
      return html`<${SteeringCard} card=${card} />`;
    case "thought":
      return html`<${ThoughtCard} text=${card.text} growing=${last && running.value} />`;
    case "reply":
      return html`<${Markdown} text=${card.text} growing=${last && running.value} />`;
    case "file":
      return html`<${FileCard} card=${card} live=${inLatestRun} />`;
    case "tool":
      return html`<${ToolCard} card=${card} />`;
    case "approval":
      return html`<${ApprovalCard} card=${card} />`;
    case "question":
      return html`<${QuestionCard} card=${card} />`;
    case "note":
      return html`<${Note} card=${card} />`;
    case "closing":
      return html`<${ClosingCard} card=${card} last=${last} />${request && html`<${TurnActions} request=${request} last=${last} />`}`;
  }
}

/** Each request, by the place of its last closing card. @param {Signal<Card>[]} slots */
function requestsByEnding(slots) {
  /** @type {Map<Request | undefined, number>} */
  const endings = new Map();
  let request;
  for (const [index, slot] of slots.entries()) {
    const card = slot.peek();
    if (card.kind === "user") request = card;
    else if (card.kind === "closing") endings.set(request, index);
  }
  return new Map([...endings].map(([each, index]) => [index, each]));
}

export function Transcript() {
  const { ref, following, jumpToEnd } = useFollowEnd();
  const slots = cards.value ?? [];
  const request = slots.findLastIndex((slot) => slot.peek().kind === "user");
  const lastButNotes = slots.findLastIndex((slot) => slot.peek().kind !== "note");
  const requests = requestsByEnding(slots);
  const shown = useSignal(SHOWN_AT_ONCE);
  const first =
    useRef(Math.max(0, slots.length - SHOWN_AT_ONCE)).current + SHOWN_AT_ONCE - shown.value;
  useLayoutEffect(jumpToEnd, [request]);

  return html`<div class="transcript-frame">
    <div class="transcript" ref=${ref} role="log" aria-live="off" aria-label="Conversation" tabindex="0">
      <div>
        ${first > 0 && html`<button class="button small" onClick=${() => (shown.value += SHOWN_AT_ONCE)}>Show earlier messages</button>`}
        ${slots.map(
          (slot, index) =>
            index >= first &&
            html`<${AnyCard}
            key=${slot.peek().id}
            slot=${slot}
            last=${index === lastButNotes}
            request=${requests.get(index)}
            inLatestRun=${index > request}
          />`,
        )}
      </div>
    </div>
    ${!following.value && html`<${IconButton} icon="arrow-down" label="Jump to the end" onClick=${jumpToEnd} />`}
  </div>`;
}
