// The open files, and which one shows.
import { batch, computed, effect, signal } from "@preact/signals";
import { baseName, isWithin } from "../core/format.js";
import { onConnected, onNotice } from "../core/socket.js";
import { load, projectKey, store } from "../core/storage.js";
import { revealEditor } from "../shell/layout.js";
import { adoptBackups } from "./backups.js";
import { Buffer } from "./buffer.js";
import { hadFocus, keepPlaces } from "./places.js";

/**
 * @typedef {{line?: number | null, column?: number | null}} Place 1-based
 *
 * @typedef {object} Pane A tab that shows a component, such as a diff. A reload closes it.
 * @property {string} id opening the same id again replaces the tab's content
 * @property {string} title
 * @property {string} icon
 * @property {() => import("preact").ComponentChildren} Content
 */

const TABS_KEY = projectKey("tabs");

export const buffers = signal(/** @type {Buffer[]} */ ([]));
export const activePath = signal(/** @type {string | null} */ (null));
export const panes = signal(/** @type {Pane[]} */ ([]));
/** The pane that shows in front of the active file, if any. */
export const activePane = signal(/** @type {Pane | null} */ (null));
export const activeBuffer = computed(() =>
  activePane.value ? undefined : buffers.value.find(({ path }) => path === activePath.value),
);
/** Asks the editor to take the focus once it shows this buffer. */
export const focusRequest = signal(/** @type {({buffer: Buffer} & Place) | null} */ (null));

/** @param {string} path */
const findBuffer = (path) => buffers.value.find((buffer) => buffer.path === path);

/**
 * Gives the file a tab, without showing it.
 * @param {string} path @param {import("./backups.js").Backup} [backup] @param {string | null} [lastSeen]
 */
export function addTab(path, backup, lastSeen) {
  const buffer = findBuffer(path) ?? new Buffer(path, backup, lastSeen);
  if (!buffers.value.includes(buffer)) {
    buffer.side.value = activeBuffer.value?.side.value ?? "left";
    buffers.value = [...buffers.value, buffer];
  }
  activePath.value ??= path;
  return buffer;
}

/** Shows a file at the user's request. @param {string} path @param {Place | number | null} [place] */
export function openFile(path, place) {
  findBuffer(path)?.refresh();
  batch(() => {
    focusRequest.value = {
      buffer: addTab(path),
      ...(typeof place === "number" ? { line: place } : place),
    };
    activePath.value = path;
    activePane.value = null;
    revealEditor();
  });
}

/** @param {Pane} pane */
export function openPane(pane) {
  const index = panes.value.findIndex(({ id }) => id === pane.id);
  batch(() => {
    panes.value = index < 0 ? [...panes.value, pane] : panes.value.with(index, pane);
    activePane.value = pane;
    revealEditor();
  });
}

/** @param {string} id */
export function closePane(id) {
  batch(() => {
    panes.value = panes.value.filter((pane) => pane.id !== id);
    if (activePane.value?.id === id) activePane.value = panes.value.at(-1) ?? null;
  });
}

/** Moves the tabs of a renamed file or folder, with their unsaved text. @param {string} from @param {string} to */
export function followRename(from, to) {
  batch(() => {
    for (const buffer of buffers.value.filter(({ path }) => isWithin(path, from))) {
      const path = to + buffer.path.slice(from.length);
      const occupant = findBuffer(path);
      if (occupant?.dirty.value) continue; // Both texts stay, each in its own tab.
      if (occupant) removeTab(occupant);
      if (activePath.value === buffer.path) activePath.value = path;
      buffer.moveTo(path);
    }
  });
}

/** Closes the tabs of a deleted file or folder, except those with unsaved text. @param {string} path */
export function followDelete(path) {
  for (const buffer of buffers.value) {
    if (isWithin(buffer.path, path) && !buffer.dirty.value) removeTab(buffer);
  }
}

/** Closes a tab, discarding whatever is unsaved. @param {Buffer} buffer */
export function removeTab(buffer) {
  const rest = buffers.value.filter((other) => other !== buffer);
  const neighbours = buffers.value.filter(({ side }) => side.value === buffer.side.value);
  const index = neighbours.indexOf(buffer);
  batch(() => {
    buffers.value = rest;
    if (activePath.value === buffer.path)
      activePath.value =
        (neighbours[index + 1] ?? neighbours[index - 1] ?? rest.at(-1))?.path ?? null;
    if (!rest.length) activePane.value ??= panes.value.at(-1) ?? null;
  });
  buffer.close();
}

/** Saves every unsaved file. @returns {Promise<Buffer | undefined>} one that could not be saved */
export async function saveAll() {
  const dirty = buffers.value.filter((buffer) => buffer.dirty.value);
  const saved = await Promise.all(dirty.map((buffer) => buffer.save()));
  return dirty[saved.indexOf(false)];
}

/** For whatever works on the disk, which must first hold what the user sees. */
export async function requireSaved() {
  const unsaved = await saveAll();
  if (!unsaved) return;
  openFile(unsaved.path);
  const { path, conflict } = unsaved;
  throw new Error(
    conflict.value
      ? `First choose which version of ${path} to keep.`
      : `${path} could not be saved.`,
  );
}

export async function restoreTabs() {
  /** @type {{paths: string[], active: string | null, versions?: (string | null)[], right?: string[]}} */
  const kept = load(localStorage, TABS_KEY) ?? { paths: [], active: null };
  const { paths, active, versions, right = [] } = kept;
  await adoptBackups((backup) =>
    Boolean(findBuffer(backup.path) ? backup.unchanged : addTab(backup.path, backup)),
  );
  const restored = paths.map((path, at) => addTab(path, undefined, versions?.[at]));
  buffers.value = [...new Set([...restored, ...buffers.value])];
  batch(() => {
    for (const buffer of restored) if (right.includes(buffer.path)) buffer.side.value = "right";
    activePath.value = active ?? activePath.value;
  });
  if (hadFocus && activeBuffer.value) focusRequest.value = { buffer: activeBuffer.value };
  keepPlaces(buffers);
  effect(() => {
    const open = buffers.value.map(({ path }) => path);
    const seen = buffers.value.map(({ base, loaded, path }) =>
      loaded.value ? base.value.hash : versions?.[paths.indexOf(path)],
    );
    const right = open.filter((path) => findBuffer(path)?.side.value === "right");
    store(localStorage, TABS_KEY, { paths: open, active: activePath.value, versions: seen, right });
  });
}

const refreshAll = () => buffers.value.forEach((buffer) => buffer.refresh());
onConnected(refreshAll);
addEventListener("focus", refreshAll); // Ignored folders are not watched.
onNotice("files_changed", ({ paths }) => {
  const restyled = paths.some((path) => baseName(path) === ".editorconfig");
  for (const buffer of buffers.value) {
    if (restyled || paths.some((path) => isWithin(buffer.path, path))) buffer.refresh();
  }
});
