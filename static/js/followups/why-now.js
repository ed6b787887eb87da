// An item's audit rows, in words.

/** @import { Item } from "./items.js" */
import { get } from "../core/api.js";
import { openDialog } from "../ui/dialog.js";
import { html } from "../ui/html.js";
import { local } from "./items.js";

/** @typedef {{time: string, action: string, phase: string, reason: string, inputs: Record<string, any>}} Row */

/** @type {Record<string, string>} */
const WORDS = {
  capture: "Noted",
  fire: "Shown",
  skip: "Not shown",
  snooze: "Snoozed",
  reopen: "Opened again",
  once: "it has a set time",
  event: "it is a dated event",
  next_working_day: "it has no date, so it comes up on the next working day",
  spaced: "it is ongoing, so it gets a few spaced checks",
};

/** @param {Row["inputs"]} seen @param {number} mostIgnored */
const gates = (seen, mostIgnored) =>
  [
    `Quiet hours are ${seen.quiet_from.slice(0, 5)} to ${seen.quiet_until.slice(0, 5)}`,
    seen.muted_topic ? `“${seen.muted_topic}” is muted` : "the topic is not muted",
    seen.turn_in_flight ? "the agent was working" : "the agent was idle",
    `${seen.cards_today} of ${seen.daily_limit} cards that day`,
    `${seen.ignored_cards} of ${mostIgnored} cards ignored`,
    ...(seen.bypassed.length ? [`it bypasses ${seen.bypassed.join(" and ")}`] : []),
  ].join("; ");

/** @param {Item} item */
export async function explain({ id, quote }) {
  /** @type {{rows: Row[], max_ignored: number}} */
  const { rows, max_ignored: mostIgnored } = await get(`followups/${id}/audit`);
  openDialog(
    "Why now?",
    () => html`${quote && html`<p>You said: “${quote}”</p>`}
      <ol class="audit">
        ${rows.map(
          ({ time, action, reason, inputs }) => html`<li>
            <strong>${WORDS[action] ?? action}</strong> ${local(time)}: ${WORDS[reason] ?? reason}.
            ${inputs.kind && html`<small>${gates(inputs, mostIgnored)}.</small>`}
          </li>`,
        )}
      </ol>`,
  );
}
