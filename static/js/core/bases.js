// Unsaved text is merged from the version that it started from, which the server must not prune.

import { post } from "./api.js";

let told = "";

/** @param {string} holder @param {(string | null)[]} bases all that it needs now */
export function holdBases(holder, bases) {
  const hashes = [...new Set(bases.filter(Boolean))].sort();
  if (hashes.join() === told) return;
  told = hashes.join();
  post("versions/hold", { holder, hashes }).catch(() => (told = "failed")); // The next call retries.
}
