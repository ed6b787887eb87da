// Asks the server on which origin a place is shown, and which files a dev server's page came from.
/** @import { Place } from "./history.js" */
import { post } from "../core/api.js";
import { isServer } from "./history.js";

/**
 * @typedef {object} Site
 * @property {string} origin
 * @property {string} at
 * @property {string | undefined} root
 * @property {boolean} bridged false for a server that this project did not start
 * @property {string[]} drafts the unfinished ones, which stand in for their files
 */

/** @param {Place} place @returns {Promise<Site>} */
export async function openSite({ page, at, root, rest = "" }) {
  if (!isServer(page)) {
    const site = await post("preview/page", { path: page, at, root });
    return { ...site, at: site.at + rest, bridged: true };
  }
  const { origin } = await post("preview/server", { address: page });
  return { origin: origin ?? page, at: at ?? "/", root, bridged: Boolean(origin), drafts: [] };
}

/**
 * A place that is not found in the project keeps its address, which is no file's name.
 * @param {string} address @param {import("./entries.js").Entry[]} entries
 */
export async function inSources(address, entries) {
  const keyOf = (/** @type {{file: string, line: number | null}} */ each) =>
    `${each.file}:${each.line}`;
  const keys = [...new Set(entries.flatMap((entry) => [keyOf(entry), ...entry.stack]))];
  const asked = keys.map((key) => [key.replace(/:\w*$/, ""), Number(key.split(":").pop()) || null]);
  const { places } = await post("preview/lines", { address, places: asked }).catch(() => ({}));
  /** @type {Map<string, [string, number] | undefined>} */
  const found = new Map(keys.map((key, index) => [key, places?.[index]]));
  return entries.map((entry) => {
    const sent = entry.file.includes("://") ? entry.file : `/${entry.file}`;
    const [file, line] = found.get(keyOf(entry)) ?? [sent.replace(/\/index\.html$/, "/"), null];
    const stack = entry.stack.flatMap((key) => found.get(key)?.join(":") ?? []);
    return { ...entry, file, line, stack };
  });
}
