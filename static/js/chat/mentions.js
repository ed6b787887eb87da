// The files and folders that a message names after `@`, whether or not they were picked from the list.
/** @import { Reference } from "../core/protocol.js" */
import { get, listFolder } from "../core/api.js";
import { parentOf } from "../core/format.js";

const MAX_MENTIONS = 50;

/** A whole path, or the end of one path only. @param {string} word @returns {Promise<string | undefined>} */
async function pathNamed(word) {
  const name = word.replace(/^\.\/|[\p{Terminal_Punctuation}\p{Pe}\p{Pf}"'`/]+$/gu, "");
  if (!name) return undefined;
  const entries = await listFolder(parentOf(name)).catch(() => []);
  const whole = [word, name].find((each) => entries.some(({ path }) => path === each));
  if (whole) return whole;
  /** @type {{paths: string[]}} */
  const { paths } = await get("paths", { query: name }).catch(() => ({ paths: [] }));
  const ends = paths.filter((path) => path.endsWith(`/${name}`));
  return ends.length === 1 ? ends[0] : undefined;
}

/** A word that names nothing, such as a decorator, is only text. @param {string} text @param {Reference[]} attached */
export async function withMentions(text, attached) {
  const words = [...new Set(text.match(/(?<=(?:^|[\s(])@)\S+/g))].slice(0, MAX_MENTIONS);
  const paths = new Set(await Promise.all(words.map(pathNamed)));
  for (const { path } of attached) paths.delete(path);
  return [...attached, ...[...paths].flatMap((path) => (path ? [{ path }] : []))];
}
