// Files and folders from the user's computer. None replaces another without asking.

import { post, request } from "../core/api.js";
import { joinPath, plural } from "../core/format.js";
import { attempt } from "../ui/attempt.js";
import { openDialog } from "../ui/dialog.js";
import { html } from "../ui/html.js";
import { announce } from "../ui/toasts.js";
import { reveal } from "./folders.js";

/** @typedef {{path: string, file: File}} Upload */

const MAX_FILES = 10_000;
const MAX_NAMED = 5;

/** @param {FileSystemEntry} entry @param {string} folder @param {Upload[]} found */
async function collect(entry, folder, found) {
  if (entry.name === ".git") return; // Only git may write there.
  const path = joinPath(folder, entry.name);
  if (found.length >= MAX_FILES)
    throw new Error(`At most ${plural(MAX_FILES, "file")} can be dropped at once.`);
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return void found.push({ path, file });
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @returns {Promise<FileSystemEntry[]>} */
  const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
  for (let some = await next(); some.length; some = await next())
    for (const each of some) await collect(each, path, found);
}

/** @param {Upload[]} uploads @param {string} clash what becomes of a path that is taken */
async function sendAll(uploads, clash) {
  let sent = 0;
  for (const { path, file } of uploads) {
    const stored = await attempt(
      request(`/api/upload?${new URLSearchParams({ path, clash })}`, {
        method: "POST",
        body: file,
      }),
    );
    if (stored && sent++ === 0) reveal(stored.path);
  }
  if (sent) announce(`Uploaded ${plural(sent, "file")}.`);
}

/** @param {Upload[]} uploads */
async function upload(uploads) {
  /** @type {{paths: string[]}} */
  const { paths } = await post("tree/taken", { paths: uploads.map(({ path }) => path) });
  if (!paths.length) return sendAll(uploads, "");
  const more = paths.length > MAX_NAMED ? ` and ${paths.length - MAX_NAMED} more` : "";
  openDialog(
    "Already there",
    (
      close,
    ) => html`<p>The project has ${paths.slice(0, MAX_NAMED).join(", ")}${more}. What is replaced goes to Deleted items.</p>
      <footer>
        <button class="button danger" onClick=${() => (close(), sendAll(uploads, "replace"))}>Replace</button>
        <button class="button primary" autofocus onClick=${() => (close(), sendAll(uploads, "keep"))}>Keep both</button>
      </footer>`,
  );
}

/** @param {DataTransfer} dropped @param {string} folder */
export async function uploadDropped(dropped, folder) {
  // The items can be read only during the event.
  const items = [...dropped.items].map((item) => ({
    entry: item.webkitGetAsEntry(),
    file: item.getAsFile(),
  }));
  /** @type {Upload[]} */
  const found = [];
  for (const { entry, file } of items) {
    if (entry) await collect(entry, folder, found);
    else if (file) found.push({ path: joinPath(folder, file.name), file });
  }
  await upload(found);
}

/** @param {string} folder */
export function chooseUploads(folder) {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () =>
    attempt(
      upload([...(input.files ?? [])].map((file) => ({ path: joinPath(folder, file.name), file }))),
    );
  input.click();
}
