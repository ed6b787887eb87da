// What the browser remembers. Every key carries the version of its format.
import { effect, signal } from "@preact/signals";
import { session } from "./api.js";

/** @param {string} name */
export const globalKey = (name) => `webide:v1:${name}`;

/** One address serves different folders over time, and so does one path. @param {string} name */
export const projectKey = (name, project = session.key) =>
  globalKey(`${encodeURIComponent(project)}:${name}`);

/** What the keys of a project's unsaved text start with. */
export const unsavedPrefix = (project = session.key) => projectKey("unsaved:", project);

/** @param {Storage} storage @param {string} key */
export function load(storage, key) {
  try {
    return JSON.parse(storage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Storage} storage @param {string} key @param {unknown} value @returns whether it fitted */
export function store(storage, key, value) {
  try {
    storage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * A signal whose value outlives the page.
 * @template T @param {string} key @param {T} initial @param {Storage} [storage]
 */
export function remembered(key, initial, storage = localStorage) {
  const value = signal(/** @type {T} */ (load(storage, key) ?? initial));
  effect(() => void store(storage, key, value.value));
  return value;
}
