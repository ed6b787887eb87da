// The text behind a file card. The card and the editor's draft both read it from here.
/** @import { Signal } from "@preact/signals" */
/** @import { FileCard } from "./protocol.js" */
import { signal } from "@preact/signals";
import { readVersion } from "./api.js";
import { messageOf } from "./format.js";
import { toast } from "../ui/toasts.js";

const KEPT_VERSIONS = 200;

/** @type {Map<string, Signal<string | null>>} */
const versions = new Map();

/** @param {string} hash */
function versionText(hash) {
  const known = versions.get(hash);
  if (known) return known.value;
  const text = signal(/** @type {string | null} */ (null));
  if (versions.size >= KEPT_VERSIONS) versions.delete([...versions.keys()][0]);
  versions.set(hash, text);
  readVersion(hash).then(
    (loaded) => (text.value = loaded),
    (error) => {
      versions.delete(hash);
      toast(messageOf(error));
    },
  );
  return text.value;
}

/** Whether the card holds text that is not on disk. @param {FileCard} card */
export const isDraft = (card) => ["writing", "unfinished", "failed"].includes(card.state);

/** The whole file so far; null while a version loads. Reactive. @param {FileCard} card */
export function fileSoFar(card) {
  const hash = isDraft(card) ? card.base : card.hash;
  const stored = hash ? versionText(hash) : "";
  if (stored === null || !isDraft(card)) return stored;
  return stored + card.text.replace(/\r\n?/g, "\n"); // As the server hands out every file.
}
