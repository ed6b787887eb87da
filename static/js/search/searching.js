// The project-wide search, and replacing what it found.

import { effect, signal } from "@preact/signals";
import { post } from "../core/api.js";
import { plural } from "../core/format.js";
import { remote } from "../core/remote.js";
import { onNotice } from "../core/socket.js";
import { projectKey, remembered } from "../core/storage.js";
import { throttle } from "../core/timing.js";
import { requireSaved } from "../editor/tabs.js";
import { sideView, treeShown } from "../shell/layout.js";
import { announce, toast } from "../ui/toasts.js";

/**
 * @typedef {{start: number, line: number, column: number, before: string, text: string, after: string, replacement: string}} Match
 * @typedef {{path: string, hash: string, matches: Match[]}} FileMatches
 * @typedef {{files: FileMatches[], limit: string, too_large: number}} Results
 */

const INTERVAL_MS = 250;

export const fields = {
  text: signal(""),
  replacement: signal(""),
  include: signal(""),
  exclude: signal(""),
};
export const switches = {
  match_case: signal(false),
  whole_word: signal(false),
  regex: signal(false),
};

/** The files of each replace that Undo has yet to restore. */
export const replacements = remembered(
  projectKey("replacements"),
  /** @type {{path: string}[][]} */ ([]),
  sessionStorage,
);

const currentQuery = () =>
  Object.fromEntries(
    Object.entries({ ...fields, ...switches }).map(([name, { value }]) => [name, value]),
  );

export const results = remote(async () => {
  const query = currentQuery();
  return query.text ? { query, .../** @type {Results} */ (await post("search", query)) } : null;
});
const searchSoon = throttle(results.refresh, INTERVAL_MS);

/** Only what was shown is replaced, and only in the version that was searched. @param {FileMatches[]} files */
export async function replaceIn(files) {
  const query = { ...results.value.value?.query, replacement: fields.replacement.value };
  const targets = files.map(({ path, hash, matches }) => ({
    path,
    hash,
    starts: matches.map(({ start }) => start),
  }));
  const { changes, failures } = await post("search/replace", { query, files: targets });
  failures.forEach(toast);
  if (!changes.length) return;
  replacements.value = [...replacements.value, changes];
  undoFailures.value = [];
  announce(`Replaced in ${plural(changes.length, "file")}.`);
}

/** Why the last Undo left some files. They stay in `replacements`, to be tried again. */
export const undoFailures = signal(/** @type {string[]} */ ([]));

export async function undoReplace() {
  await requireSaved();
  const changes = replacements.value.at(-1) ?? [];
  const { failures, left } = await post("search/undo", { changes });
  const rest = changes.filter(({ path }) => left.includes(path));
  replacements.value = replacements.value
    .map((each) => (each === changes ? rest : each))
    .filter((each) => each.length);
  undoFailures.value = failures;
}

/** Gives up on what Undo could not restore, so that the replace before it can be undone. */
export function leaveReplaced() {
  replacements.value = replacements.value.slice(0, -1);
  undoFailures.value = [];
}

const isShown = () => treeShown.value && sideView.value === "search";
effect(() => void (currentQuery() && isShown() && searchSoon()));
onNotice("files_changed", () => isShown() && searchSoon());
