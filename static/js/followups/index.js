// Follow-ups never take the focus or open anything: a due card only raises the badge.

import { computed, signal } from "@preact/signals";
import { post } from "../core/api.js";
import { conversationId } from "../core/conversation.js";
import { chatTrays, sideViews, slashCommands } from "../core/registry.js";
import { settings } from "../core/settings.js";
import { Icon, IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { DroppedReminders } from "./dropped.js";
import { agenda } from "./items.js";
import { Coming, FollowupsPanel } from "./panel.js";

const MAX_JUST_NOTED = 3;
const openedAt = Date.now();
const acknowledged = signal(/** @type {number[]} */ ([]));

/** Shows the time that was understood, where the user is looking. */
const JustNoted = () =>
  agenda.value.value?.open
    .filter(
      ({ id, source, card, created }) =>
        ["message", "command"].includes(source) &&
        !card &&
        Date.parse(created) >= openedAt &&
        !acknowledged.value.includes(id),
    )
    .slice(-MAX_JUST_NOTED)
    .map(
      (item) => html`<div class="tray just-noted" role="status" aria-label="Follow-up noted">
        <${Icon} name="alarm-clock" /><${Coming} item=${item} />
        <${IconButton} icon="check" label="Keep it" onClick=${() => (acknowledged.value = [...acknowledged.value, item.id])} />
      </div>`,
    );

const due = computed(
  () =>
    (settings.value.followups && agenda.value.value?.open.filter(({ card }) => card).length) || 0,
);

sideViews.push({
  id: "followups",
  label: "Follow-ups",
  icon: "bell",
  order: 5,
  Panel: FollowupsPanel,
  badge: due,
});
chatTrays.push(JustNoted, DroppedReminders);
slashCommands.push({
  name: "remind",
  takesText: true,
  description: "As in: check the build in 10 minutes",
  run: (text) => post("followups", { text, conversation: conversationId.value ?? "" }),
});
