import { get, post } from "../core/api.js";
import { dateAndTime } from "../core/format.js";
import { remote } from "../core/remote.js";
import { onTopic } from "../core/socket.js";
import { askForText } from "../ui/forms.js";

/**
 * @typedef {{label: string, lines: string[], paths: string[], output: string}} Evidence
 * @typedef {object} Item as in webide/followups/items.py
 * @property {number} id
 * @property {string} kind
 * @property {string} subject
 * @property {string} quote
 * @property {string} source
 * @property {string} created
 * @property {string} conversation
 * @property {string | null} at
 * @property {boolean} all_day
 * @property {{name: string, due: string}[]} phases
 * @property {string} held
 * @property {boolean} quiet
 * @property {string} ending
 * @property {{text: string, evidence: Evidence[]} | null} card
 */
/** @typedef {{id: number, text: string, subject: string, reason: string, conversation: string}} Dropped */

export const agenda = remote(
  async () =>
    /** @type {{open: Item[], closed: Item[], dropped: Dropped[], muted: string[], zone: string | null}} */ (
      await get("followups")
    ),
);

/** @param {string} time */
export const local = (time) => dateAndTime(time, agenda.value.value?.zone);

/** When it next comes up. @param {Item} item */
export function nextTime({ phases: [next], held, quiet }) {
  if (held) return `Due, and waiting: ${held}`;
  return next
    ? `${local(next.due)}${quiet ? ", or when quiet hours end" : ""}`
    : "No further check";
}

/** @param {Item} item @param {string} action @param {string} [when] */
export const answer = ({ id }, action, when) => post(`followups/${id}`, { action, when });

/** @param {Item} item @param {"snooze" | "move"} action */
export const askWhen = (item, action) =>
  askForText({
    title: action === "snooze" ? "Snooze" : "Change the time",
    label: "When, such as “in 2 hours” or “Friday 3pm”",
    action: action === "snooze" ? "Snooze" : "Change",
    initial: action === "snooze" ? "in 1 hour" : "",
    submit: (when) => answer(item, action, when),
  });

onTopic("followups", agenda.refresh);
