// What each turn of the open conversation did to the files.

import { effect } from "@preact/signals";
import { get, post } from "../core/api.js";
import { conversationId } from "../core/conversation.js";
import { remote } from "../core/remote.js";
import { onTopic } from "../core/socket.js";
import { requireSaved } from "../editor/tabs.js";

/**
 * @typedef {object} Turn
 * @property {number} id that of its request's card
 * @property {{path: string, effect: "made" | "deleted" | "changed", by_command: boolean, undone: boolean, rejected: number, left: string}[]} files `left` says what an Undo could not take back
 * @property {{path: string, to: string, ignored: boolean, undone: boolean}[]} relocations moves and deletions of what is no text
 * @property {string[]} uncovered what commands changed, and Undo cannot take back
 * @property {string[]} doubtful what a background job may have changed
 * @property {boolean} commands_complete
 * @property {string | null} earlier_version
 * @property {string | null} later_version
 *
 * @typedef {{id: number, path: string, ending: string | null}} Overlap
 */

/** @param {string} rest */
export const conversationRoute = (rest) => `conversations/${conversationId.peek()}/${rest}`;

export const review = remote(
  async () =>
    /** @type {{turns: Turn[], overlaps: Overlap[]} | null} */ (
      conversationId.peek() && (await get(conversationRoute("turns")))
    ),
);

/** @param {string | number} id */
export const turnOf = (id) => review.value.value?.turns.find((turn) => turn.id === Number(id));

/** This turn and the later ones. @param {number} id */
export const turnsFrom = (id) => review.value.value?.turns.filter((turn) => turn.id >= id) ?? [];

/** All that its Undo covers. @param {Turn} turn */
export const changesOf = (turn) => [...turn.files, ...turn.relocations];

/** Whether this turn or a later one has edits that still stand. @param {number} id */
export const changesFrom = (id) =>
  turnsFrom(id).some((turn) => changesOf(turn).some(({ undone }) => !undone));

/** The server works on the disk, so it must hold what the user sees. @param {string} route @param {unknown} [body] */
export const changeFiles = (route, body) => requireSaved().then(() => post(route, body));

onTopic("turns", review.refresh);
effect(() => {
  review.value.value = null;
  if (conversationId.value) review.refresh();
});
