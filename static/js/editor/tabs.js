// The open files, and which one shows.
import { batch, computed, effect, signal } from "@preact/signals";
import { isWithin } from "../core/format.js";
import { onConnected, onNotice } from "../core/socket.js";
import { load, projectKey, store } from "../core/storage.js";
import { revealEditor } from "../shell/layout.js";
import { adoptBackups } from "./backups.js";
import { Buffer } from "./buffer.js";

const TABS_KEY = projectKey("tabs");

export const buffers = signal(/** @type {Buffer[]} */ ([]));
export const activePath = signal(/** @type {string | null} */ (null));
export const activeBuffer = computed(() =>
  buffers.value.find(({ path }) => path === activePath.value),
);
/** Asks the editor to take the focus once it shows this buffer. */
export const focusRequest = signal(
  /** @type {{buffer: Buffer, line?: number | null} | null} */ (null),
);

/** @param {string} path */
const findBuffer = (path) => buffers.value.find((buffer) => buffer.path === path);

/** Gives the file a tab, without showing it. @param {string} path @param {import("./backups.js").Backup} [backup] */
export function addTab(path, backup) {
  const buffer = findBuffer(path) ?? new Buffer(path, backup);
  if (!buffers.value.includes(buffer)) buffers.value = [...buffers.value, buffer];
  activePath.value ??= path;
  return buffer;
}

/** Shows a file at the user's request. @param {string} path @param {number | null} [line] */
export function openFile(path, line) {
  batch(() => {
    focusRequest.value = { buffer: addTab(path), line };
    activePath.value = path;
    revealEditor();
  });
}

/** Closes a tab, discarding whatever is unsaved. @param {Buffer} buffer */
export function removeTab(buffer) {
  const index = buffers.value.indexOf(buffer);
  const rest = buffers.value.filter((other) => other !== buffer);
  batch(() => {
    buffers.value = rest;
    if (activePath.value === buffer.path)
      activePath.value = (rest[index] ?? rest.at(-1))?.path ?? null;
  });
  buffer.close();
}

/** Saves every unsaved file. @returns {Promise<Buffer | undefined>} one that could not be saved */
export async function saveAll() {
  const dirty = buffers.value.filter((buffer) => buffer.dirty.value);
  const saved = await Promise.all(dirty.map((buffer) => buffer.save()));
  return dirty[saved.indexOf(false)];
}

export async function restoreTabs() {
  /** @type {{paths: string[], active: string | null}} */
  const { paths, active } = load(localStorage, TABS_KEY) ?? { paths: [], active: null };
  await adoptBackups((backup) => !findBuffer(backup.path) && Boolean(addTab(backup.path, backup)));
  const restored = paths.map((path) => addTab(path));
  buffers.value = [...new Set([...restored, ...buffers.value])];
  activePath.value = active ?? activePath.value;
  effect(() => {
    const open = buffers.value.map(({ path }) => path);
    store(localStorage, TABS_KEY, { paths: open, active: activePath.value });
  });
}

onConnected(() => buffers.value.forEach((buffer) => buffer.refresh()));
onNotice("files_changed", ({ paths }) => {
  for (const buffer of buffers.value) {
    if (paths.some((path) => isWithin(buffer.path, path))) buffer.refresh();
  }
});
