import { computed } from "@preact/signals";
import { get } from "../core/api.js";
import { parentOf } from "../core/format.js";
import { remote } from "../core/remote.js";
import { onNotice, onTopic } from "../core/socket.js";
import { throttle } from "../core/timing.js";
import { html } from "../ui/html.js";

/**
 * @typedef {{path: string, kind: string, staged: boolean}} Change
 * @typedef {{state: string, message: string, branch: string, head: string, upstream: string,
 *   ahead: number, behind: number,
 *   staged_outside: number, changes: Change[], total: number}} Status
 */

const INTERVAL_MS = 1_000;
const INSIDE = "changes inside";
/** @type {Record<string, string[]>} */
const MARKS = {
  modified: ["M", "warn"],
  added: ["A", "good"],
  untracked: ["U", "good"],
  deleted: ["D", "bad"],
  renamed: ["R", "busy"],
  conflicted: ["!", "bad"],
  [INSIDE]: ["•", "warn"],
};

export const git = remote(async () => /** @type {Status} */ (await get("git")));

export const hasRepository = () => git.value.value?.state === "ready";

/** What has happened to each changed path, and to the folders above it. */
export const gitKinds = computed(() => {
  const kinds = new Map();
  for (const { path, kind } of git.value.value?.changes ?? []) {
    for (let folder = parentOf(path); folder; folder = parentOf(folder)) kinds.set(folder, INSIDE);
    kinds.set(path.replace(/\/$/, ""), kind);
  }
  return kinds;
});

/** @param {{kind: string}} props */
export const GitMark = ({ kind }) =>
  html`<span class="git-mark ${MARKS[kind][1]}" role="img" title=${kind} data-letter=${MARKS[kind][0]}></span>`;

const refreshSoon = throttle(git.refresh, INTERVAL_MS);
onTopic("git", refreshSoon);
onNotice("files_changed", refreshSoon);
addEventListener("focus", refreshSoon);
