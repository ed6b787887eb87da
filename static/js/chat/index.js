import { cards } from "../core/conversation.js";
import { actions, chatTrays, slashCommands } from "../core/registry.js";
import { send } from "../core/socket.js";
import { Overlaps } from "../review/overlaps.js";
import { CONVERSATION_ACTIONS, startConversation } from "./conversation-actions.js";

const compact = () => send({ type: "compact_history" });
const when = () => Boolean(cards.value?.length);

chatTrays.push(Overlaps);
slashCommands.push(
  { name: "compact", description: "Shrink the history to its facts", run: compact },
  { name: "new", description: "Start a conversation", run: startConversation },
);
actions.push(
  { label: "New conversation", run: startConversation },
  { label: "Compact the history", run: compact, when },
  ...CONVERSATION_ACTIONS.map((action) => ({ ...action, when })),
);
