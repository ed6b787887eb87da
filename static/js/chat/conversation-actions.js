// Starting, renaming, exporting and deleting a conversation.

import { effect } from "@preact/signals";
import { get, post } from "../core/api.js";
import { cards, conversationId, openConversation } from "../core/conversation.js";
import { conversations } from "../core/project.js";
import { send } from "../core/socket.js";
import { conversationRoute } from "../review/turns.js";
import { attempt } from "../ui/attempt.js";
import { download } from "../ui/download.js";
import { askForText, askToConfirm } from "../ui/forms.js";
import { focusComposer } from "./outbox.js";

const title = () => conversations.value.find(({ id }) => id === conversationId.value)?.title ?? "";

/** @returns {Promise<void>} kept once an empty conversation is open, and never if none opens */
export function startConversation() {
  focusComposer();
  if (!cards.value?.length) return Promise.resolve();
  const left = conversationId.value;
  return new Promise((opened) => {
    if (!send({ type: "new_conversation" })) return;
    const stop = effect(() => {
      if (conversationId.value === left) return;
      queueMicrotask(() => (stop(), opened()));
    });
  });
}

const rename = () =>
  askForText({
    title: "Rename the conversation",
    label: "Title",
    action: "Rename",
    initial: title(),
    submit: (text) => post(conversationRoute("rename"), { title: text }),
  });

async function exportAsMarkdown() {
  const { title, markdown } = await get(conversationRoute("export"));
  download(new Blob([markdown], { type: "text/markdown" }), `${title.slice(0, 60)}.md`);
}

const remove = () =>
  askToConfirm({
    title: "Delete the conversation?",
    message: `“${title()}” and its Undo go for good. Your files stay as they are.`,
    action: "Delete",
    submit: () => post(conversationRoute("delete")).then(() => openConversation(null)),
  });

export const CONVERSATION_ACTIONS = [
  { label: "Rename the conversation", icon: "pencil", run: rename },
  { label: "Export the conversation", icon: "download", run: () => attempt(exportAsMarkdown()) },
  { label: "Delete the conversation", icon: "trash-2", run: remove },
];
