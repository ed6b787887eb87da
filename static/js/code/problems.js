// The project's problems: a survey of every file, and newer word on those that are being edited.
/** @import { Position } from "./servers.js" */
import { computed, signal } from "@preact/signals";
import { post } from "../core/api.js";
import { messageOf } from "../core/format.js";
import { buffers } from "../editor/tabs.js";
import { revision, unsaved } from "./servers.js";

/**
 * @typedef {{path: string, message: string, severity: "error" | "warning", start: Position, end: Position | null}} Finding
 */

const byPath = signal(/** @type {Map<string, Finding[]>} */ (new Map()));
/** The files that were checked by themselves while the survey was under way. */
const newer = new Set();

export const survey = signal({ extensions: /** @type {string[]} */ ([]), limit: "" });
export const surveying = signal(false);
let isWantedAgain = false;

/** Errors first. */
export const problems = computed(() =>
  [...byPath.value.values()]
    .flat()
    .sort((a, b) => a.severity.localeCompare(b.severity) || a.path.localeCompare(b.path)),
);

/** @param {Finding} found */
export const faultOf = ({ path, start, message }) => ({
  path,
  line: start.line + 1,
  evidence: message,
});

/** @param {string} path @param {Finding[]} found */
export function note(path, found) {
  if (!buffers.peek().some((buffer) => buffer.path === path)) return;
  newer.add(path);
  byPath.value = new Map(byPath.peek()).set(path, found);
}

/** Its tab has closed, perhaps with unsaved text. @param {string} path */
export function forget(path) {
  newer.delete(path);
  byPath.value = new Map(byPath.peek()).set(path, []);
  revision.value = revision.peek() + 1;
}

export async function checkProject() {
  isWantedAgain = surveying.peek();
  if (isWantedAgain) return;
  surveying.value = true;
  newer.clear();
  try {
    const { problems: found, ...rest } = await post("code/problems", { unsaved: unsaved() });
    /** @type {Map<string, Finding[]>} */
    const all = new Map();
    for (const each of found) all.set(each.path, [...(all.get(each.path) ?? []), each]);
    for (const path of newer) all.set(path, byPath.peek().get(path) ?? []);
    [byPath.value, survey.value] = [all, rest];
  } catch (error) {
    survey.value = { ...survey.peek(), limit: messageOf(error) };
  }
  surveying.value = false;
  if (isWantedAgain) checkProject();
}
