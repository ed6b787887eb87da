// The conversation's cards, top to bottom.
/** @import { Signal } from "@preact/signals" */
/** @import { Card, NoteCard } from "../core/protocol.js" */
import { useLayoutEffect } from "preact/hooks";
import { cards, running } from "../core/conversation.js";
import { Icon, IconButton } from "../ui/controls.js";
import { useFollowEnd } from "../ui/follow-end.js";
import { html } from "../ui/html.js";
import { ApprovalCard } from "./cards/approval-card.js";
import { ClosingCard } from "./cards/closing-card.js";
import { FileCard } from "./cards/file-card.js";
import { ToolCard } from "./cards/tool-card.js";
import { UserCard } from "./cards/user-card.js";
import { Markdown } from "./markdown.js";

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

/** @param {{slot: Signal<Card>, last: boolean, inLatestRun: boolean}} props */
function AnyCard({ slot, last, inLatestRun }) {
  const card = slot.value;
  switch (card.kind) {
    case "user":
      return html`<${UserCard} card=${card} />`;
    case "reply":
      return html`<${Markdown} text=${card.text} growing=${last && running.value} />`;
    case "file":
      return html`<${FileCard} card=${card} live=${inLatestRun} />`;
    case "tool":
      return html`<${ToolCard} card=${card} />`;
    case "approval":
      return html`<${ApprovalCard} card=${card} />`;
    case "note":
      return html`<${Note} card=${card} />`;
    case "closing":
      return html`<${ClosingCard} card=${card} last=${last} />`;
  }
}

export function Transcript() {
  const { ref, following, jumpToEnd } = useFollowEnd();
  const slots = cards.value ?? [];
  const request = slots.findLastIndex((slot) => slot.peek().kind === "user");
  const lastButNotes = slots.findLastIndex((slot) => slot.peek().kind !== "note");
  useLayoutEffect(jumpToEnd, [request]);

  return html`<div class="transcript-frame">
    <div class="transcript" ref=${ref} role="log" aria-live="off" aria-label="Conversation" tabindex="0">
      <div>
        ${slots.map(
          (slot, index) => html`<${AnyCard}
            key=${slot.peek().id}
            slot=${slot}
            last=${index === lastButNotes}
            inLatestRun=${index > request}
          />`,
        )}
      </div>
    </div>
    ${!following.value && html`<${IconButton} icon="arrow-down" label="Jump to the end" onClick=${jumpToEnd} />`}
  </div>`;
}
