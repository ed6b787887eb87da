// What the browser remembers. Every key carries the version of its format.
import { effect, signal } from "@preact/signals";
import { session } from "./api.js";

/** @param {string} name */
export const globalKey = (name) => `webide:v1:${name}`;

/** One address serves different folders over time. @param {string} name */
export const projectKey = (name, root = session.root) =>
  globalKey(`${encodeURIComponent(root)}:${name}`);

/** Brings unsaved text and tabs along from where the folder was. Once, as another may be there now. */
export function followMoves() {
  for (const former of session.former_roots) {
    const [prefix, done] = [projectKey("", former), projectKey(`moved-from:${former}`)];
    if (load(localStorage, done)) continue;
    for (const key of Object.keys(localStorage).filter((key) => key.startsWith(prefix))) {
      const value = load(localStorage, key);
      localStorage.removeItem(key); // First, to make room for it.
      if (!store(localStorage, projectKey(key.slice(prefix.length)), value))
        store(localStorage, key, value);
    }
    store(localStorage, done, true);
  }
}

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
