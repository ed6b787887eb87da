// Which page the preview shows, and when it loads again. A new load happens in a frame behind the
// visible one and takes its place when ready, so nothing flickers.
import { computed, effect, signal } from "@preact/signals";
import { session } from "../core/api.js";
import { fileCards, onAgentFile } from "../core/conversation.js";
import { onConnected, onNotice } from "../core/socket.js";
import { projectKey, remembered } from "../core/storage.js";
import { throttle } from "../core/timing.js";
import { activePath } from "../editor/tabs.js";
import { view } from "../shell/layout.js";
import { rootEntries } from "../tree/folders.js";
import { isProjectPath, withEntries } from "./entries.js";
import { serverAddress } from "./servers.js";

/**
 * @typedef {object} Frame
 * @property {number} id
 * @property {string} path a file of the project, or a dev server's address
 * @property {string} url
 * @property {boolean} halfWritten
 * @property {import("./entries.js").Entry[]} entries its console
 */

const DRAFT_INTERVAL_MS = 2_000;
const CHANGE_INTERVAL_MS = 400;
const SETTLE_MS = 120; // For the new frame to scroll and paint before it is uncovered.
const PATIENCE_MS = 4_000; // A page that waits on something slow is shown as far as it got.
const ANSWER_MS = 4_000;

export const page = remembered(projectKey("preview-page"), /** @type {string | null} */ (null));
/** The visible frame, then the one that is loading, if any. */
export const frames = signal(/** @type {Frame[]} */ ([]));

/** Each frame's window, by its id. @type {Map<number, Window>} */
export const windows = new Map();

let lastId = 0;
let scroll = { x: 0, y: 0 };
/** Something changed while a load was under way, or while nobody was looking. */
let outdated = false;
/** Stylesheets that changed, and wait to be swapped. @type {Set<string>} */
const changedSheets = new Set();

/** No project path holds `//`. @param {string | null} source */
export const isServer = (source) => /^https?:\/\//.test(source ?? "");

/** @param {string | null} path @returns {path is string} */
export const isPage = (path) => /\.html?$/i.test(path ?? "");

/** @param {string} source */
export const urlOf = (source) =>
  isServer(source)
    ? source
    : session.preview_url + source.split("/").map(encodeURIComponent).join("/");

/** The drafts that change what the page looks like. */
const drafts = computed(() =>
  [...fileCards.value.values()].filter(
    ({ path, state }) =>
      (state === "writing" || state === "unfinished") &&
      !isServer(page.value) &&
      (path === page.value || /\.(css|m?js)$/i.test(path)),
  ),
);
export const isGrowing = computed(() => drafts.value.some(({ state }) => state === "writing"));

export function reload() {
  const path = page.peek();
  const shown = view.peek() !== "code" && !document.hidden;
  outdated = !shown || frames.peek().length > 1;
  if (!path || outdated) return;
  const id = (lastId += 1);
  const halfWritten = drafts.peek().length > 0;
  frames.value = [...frames.peek(), { id, path, url: urlOf(path), halfWritten, entries: [] }];
  setTimeout(() => uncover(id), PATIENCE_MS);
}

const reloadForDraft = throttle(
  () => (isGrowing.peek() || outdated) && reload(),
  DRAFT_INTERVAL_MS,
);
const reloadForChange = throttle(reload, CHANGE_INTERVAL_MS);

/**
 * Tells the visible page's bridge something.
 * @param {{type: string} & Record<string, unknown>} message
 * @returns {Promise<unknown>} its answer, or undefined if there is none
 */
export function tellPage(message) {
  const { port1, port2 } = new MessageChannel();
  const origin = new URL(session.preview_url).origin;
  windows.get(frames.peek()[0]?.id)?.postMessage(message, origin, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(data);
    setTimeout(resolve, ANSWER_MS);
  }).finally(() => port1.close());
}

let swapping = Promise.resolve();

async function swapSheets() {
  const paths = [...changedSheets];
  changedSheets.clear();
  if (paths.length === 0) return;
  const [frame, loading] = frames.peek();
  // An error may be about the old sheet, and only a new load can tell.
  const stale = frame?.entries.some(({ message }) => message.startsWith("Could not load"));
  const settled = frame && !loading && !frame.halfWritten && !stale;
  if (!settled || (await tellPage({ type: "swap", paths })) !== true) reloadForChange();
}

/** A dev server watches its files itself, and may write some as it serves. @param {{paths: string[]}} change */
function onFilesChanged({ paths }) {
  if (isServer(page.peek())) return;
  if (!paths.every((path) => /\.css$/i.test(path))) return reloadForChange();
  for (const path of paths) changedSheets.add(path);
  swapping = swapping.then(swapSheets);
}

/** @param {number} id */
function uncover(id) {
  if (frames.value[1]?.id !== id) return;
  frames.value = frames.value.slice(1);
  if (outdated) (isGrowing.value ? reloadForDraft : reloadForChange)();
}

/** @param {string} path a page, or an address from `serverAddress` */
export function show(path) {
  if (path === page.peek()) return;
  page.value = path;
  scroll = { x: 0, y: 0 };
  reloadForChange();
}

/** A dev server stays until the user chooses something else. @param {string} path */
const follow = (path) => isServer(page.peek()) || show(path);

/** @param {number} id @param {Partial<Frame>} change */
function update(id, change) {
  frames.value = frames.value.map((frame) => (frame.id === id ? { ...frame, ...change } : frame));
}

/** @param {Frame} frame @param {HTMLIFrameElement} element */
export function onFrameLoaded(frame, element) {
  if (element.dataset.loaded) return; // The user followed a link, which starts at its own place.
  element.dataset.loaded = "true";
  if (!isServer(frame.path))
    element.contentWindow?.postMessage({ type: "scroll_to", ...scroll }, new URL(frame.url).origin);
  setTimeout(() => uncover(frame.id), SETTLE_MS);
}

/**
 * The page is code that nobody has read, so nothing it says is taken on trust.
 * @param {Frame} frame @param {any} data
 */
export function onPageMessage(frame, data) {
  if (data.type === "scroll" && isCurrent(frame)) {
    scroll = { x: Number(data.x) || 0, y: Number(data.y) || 0 };
  } else if (data.type === "started") {
    clearConsole(frame);
  } else if (data.type === "console" && !frame.halfWritten) {
    update(frame.id, { entries: withEntries(frame.entries, data.entries) });
  } else if (data.type === "loaded" && isProjectPath(data.path)) {
    onPageLoaded(frame, data.path);
  }
}

/** @param {Frame} frame */
export const clearConsole = (frame) => update(frame.id, { entries: [] });

/** @param {Frame} frame */
const isCurrent = (frame) => frame.id === frames.value[0].id && frame.path === page.value;

/** Also called when the user has followed a link. @param {Frame} frame @param {string} path */
function onPageLoaded(frame, path) {
  if (path !== frame.path && isCurrent(frame)) {
    page.value = path;
    scroll = { x: 0, y: 0 };
  }
  update(frame.id, { path });
}

// The IDE may have moved to the port of a server that is remembered.
if (isServer(page.value) && !serverAddress(page.value ?? "")) page.value = null;
activePath.subscribe((path) => isPage(path) && follow(path));
onAgentFile(({ path, state }) => {
  if (isPage(path) && (state === "writing" || state === "written")) follow(path);
  // A draft that was dropped, or equalled the file, changes the page but nothing on disk.
  if (state !== "writing" && frames.value.some((frame) => frame.halfWritten)) reloadForChange();
});
effect(() => {
  if (!page.value && rootEntries.value?.some(({ path }) => path === "index.html"))
    show("index.html");
});
effect(() => {
  // Half a script cannot run, so only markup and styles are worth loading as they grow.
  if (drafts.value.some(({ path, state }) => state === "writing" && !/js$/i.test(path)))
    reloadForDraft();
});
view.subscribe((shown) => {
  if (shown === "code") frames.value = [];
  else if (frames.peek().length === 0) reloadForChange();
});
document.addEventListener("visibilitychange", () => outdated && reloadForChange());
onConnected(() => frames.value.length > 0 && !isServer(page.value) && reloadForChange());
onNotice("files_changed", onFilesChanged);
