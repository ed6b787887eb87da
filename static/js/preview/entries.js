// A page's console. The page is code that nobody has read, so every field is checked and bounded.

/**
 * @typedef {object} Entry
 * @property {string} key the same for a repeat
 * @property {"log" | "warn" | "error"} level
 * @property {string} message
 * @property {string} file a path in the project, or an outside URL
 * @property {number | null} line
 * @property {string[]} stack places, innermost first
 * @property {number} count
 */

const MAX_ERRORS = 50;
const MAX_LOGS = 200;
const MAX_BATCH = 400;
const MAX_MESSAGE_LENGTH = 2_000;
const MAX_PATH_LENGTH = 1_000;
const MAX_FRAMES = 3;

/** @param {unknown} path @returns {path is string} */
export const isProjectPath = (path) =>
  typeof path === "string" &&
  path.length <= MAX_PATH_LENGTH &&
  path.split("/").every((name) => name && !name.startsWith("."));

/** Half a character, as left by a cut, is not valid in JSON. @param {unknown} value @param {number} length */
const text = (value, length) =>
  typeof value === "string" ? value.slice(0, length).replace(/\p{Surrogate}/gu, "\ufffd") : "";

/** @param {any} data @returns {Entry} */
function checked(data) {
  const level = data?.level === "error" || data?.level === "warn" ? data.level : "log";
  const message = text(data?.message, MAX_MESSAGE_LENGTH);
  const file = text(data?.file, MAX_PATH_LENGTH);
  const line = Number.isSafeInteger(data?.line) && data.line > 0 ? data.line : null;
  /** @type {unknown[]} */
  const frames = Array.isArray(data?.stack) ? data.stack.slice(0, MAX_FRAMES) : [];
  const stack = frames.map((frame) => text(frame, MAX_PATH_LENGTH));
  const key = JSON.stringify([level, message, file, line]);
  return { key, level, message, file, line, stack, count: 1 };
}

/** @param {unknown} batch */
export const checkedEntries = (batch) =>
  Array.isArray(batch) ? batch.slice(0, MAX_BATCH).map(checked) : [];

/**
 * Keeps the first errors, which cause the later ones, and the last logs.
 * @param {Entry[]} entries @param {Entry[]} batch
 */
export function withEntries(entries, batch) {
  const all = entries.map((entry) => ({ ...entry }));
  const errors = new Map(all.filter(isError).map((entry) => [entry.key, entry]));
  for (const entry of batch) {
    const earlier = errors.get(entry.key) ?? all.at(-1);
    if (earlier?.key === entry.key) earlier.count += 1;
    else if (!isError(entry)) all.push(entry);
    else if (errors.size < MAX_ERRORS) {
      errors.set(entry.key, entry);
      all.push(entry);
    }
  }
  let excess = all.length - errors.size - MAX_LOGS;
  return all.filter((entry) => isError(entry) || excess-- <= 0);
}

/** @param {Entry} entry */
export const isError = (entry) => entry.level === "error";
