// Unsaved text, kept in localStorage. Each browser tab has its own record, so that two tabs never
// overwrite each other's; a record whose tab is gone passes to the next page that loads.
/** @import { Text } from "@codemirror/state" */
import { holdBases } from "../core/bases.js";
import { load, projectKey, store, unsavedPrefix } from "../core/storage.js";
import { throttle } from "../core/timing.js";
import { toast } from "../ui/toasts.js";

/**
 * `unchanged` text was not edited, and is kept because its file has been deleted.
 * @typedef {{base: string | null, unchanged?: boolean, clashes?: import("./clashes.js").Clash[]}} Standing
 * @typedef {Standing & {path: string, text: string}} Backup
 */

const WRITE_INTERVAL_MS = 500;
const PREFIX = unsavedPrefix();
const OWNER_KEY = projectKey("unsaved-owner");

const ownKey = PREFIX + crypto.randomUUID();
/** @type {Map<string, Standing & {doc: Text}>} */
const unsaved = new Map();

// The browser releases a lock when its page goes, however it goes.
navigator.locks.request(ownKey, () => new Promise(() => {}));

/** @returns {boolean} whether every unsaved text is safe */
function write() {
  holdBases(
    ownKey,
    [...unsaved.values()].map(({ base }) => base),
  );
  if (unsaved.size === 0) {
    localStorage.removeItem(ownKey);
    return true;
  }
  const backups = [...unsaved].map(([path, { doc, ...rest }]) => ({
    path,
    ...rest,
    text: String(doc),
  }));
  return store(localStorage, ownKey, backups);
}

const writeSoon = throttle(() => {
  if (!write()) toast("Your unsaved text is too large for the browser to keep. Save it soon.");
}, WRITE_INTERVAL_MS);

/** @param {string} path @param {(Standing & {doc: Text}) | null} state null when saved */
export function backUp(path, state) {
  if (state) unsaved.set(path, state);
  else if (!unsaved.delete(path)) return;
  writeSoon();
}

/** Takes over what pages that are gone left unsaved. @param {(backup: Backup) => boolean} adopt */
export async function adoptBackups(adopt) {
  // This tab's own last page comes first. Its lock may not have been released yet.
  const previous = sessionStorage.getItem(OWNER_KEY);
  sessionStorage.setItem(OWNER_KEY, ownKey);
  const { held = [] } = await navigator.locks.query();
  const orphans = Object.keys(localStorage).filter(
    (key) => key.startsWith(PREFIX) && key !== ownKey && !held.some(({ name }) => name === key),
  );
  for (const key of new Set(previous ? [previous, ...orphans] : orphans)) {
    /** @type {Backup[]} */
    const backups = load(localStorage, key) ?? [];
    const left = backups.filter((backup) => !adopt(backup));
    if (left.length) store(localStorage, key, left);
    else localStorage.removeItem(key);
  }
  write();
}

addEventListener("beforeunload", (event) => write() || event.preventDefault());
document.addEventListener("visibilitychange", write);
