// One file on the server, read and written in the encoding that the user chose for it, if any.
import { get, hasStatus, request } from "../core/api.js";
import { load, projectKey, store } from "../core/storage.js";

/**
 * @typedef {{encoding: string, bom: boolean, guessed: boolean, endings: string[]}} Form
 * @typedef {Form & {text: string, hash: string, style: import("./style.js").Style}} StoredFile
 * @typedef {{encoding?: string, ending?: string}} Conversion
 * @typedef {{encoding: string, version: string | null}} Choice an encoding, and the version that it was chosen for (null: any)
 */

/** @param {string} path */
const choiceKey = (path) => projectKey(`encoding:${path}`);

/** @param {string} path @returns {Choice | null} */
export const choiceFor = (path) => load(localStorage, choiceKey(path));

/** @param {string} path @param {Choice | null} choice */
export function choose(path, choice) {
  if (choice) store(localStorage, choiceKey(path), choice);
  else localStorage.removeItem(choiceKey(path));
}

/** @param {Choice | null} choice @returns {Record<string, string>} */
const asQuery = (choice) =>
  choice ? { encoding: choice.encoding, ...(choice.version && { version: choice.version }) } : {};

/** @param {string} path @returns {Promise<StoredFile | null>} null when there is no such file */
export const read = (path, choice = choiceFor(path)) =>
  get("file", { path, ...asQuery(choice) }).catch((error) => {
    if (hasStatus(error, 404)) return null;
    throw error;
  });

/** Keeps the choice only if it can read the file. @param {string} path @param {string} encoding */
export async function reopen(path, encoding) {
  const file = await read(path, { encoding, version: null });
  if (file) choose(path, { encoding, version: file.hash });
}

/** @param {string} path @param {string} hash @returns {Promise<string | null>} null when it is no longer kept */
export const readVersion = (path, hash) =>
  get(`version/${hash}`, { path, ...asQuery(choiceFor(path)) }).then(
    ({ text }) => text,
    (error) => (hasStatus(error, 404) ? null : Promise.reject(error)),
  );

/**
 * Merges with what has changed since version `base` (null: no file), or fails with status 409.
 * @param {string} path @param {string} text @param {string | null} base @param {Conversion} conversion
 * @returns {Promise<{hash: string, merged: boolean}>}
 */
export async function write(path, text, base, { encoding: saveAs, ending }) {
  const choice = choiceFor(path);
  const body = JSON.stringify({ path, text, base, choice, save_as: saveAs, ending });
  const change = await request("/api/file", { method: "PUT", body });
  if (saveAs) choose(path, { encoding: saveAs, version: change.hash });
  return change;
}
