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

/** @typedef {{message: string, file: string, line: number | null}} PageError */
/**
 * @typedef {{id: number, path: string, url: string, halfWritten: boolean, errors: PageError[],
 *   errorsAtLoad: number}} Frame
 */

const DRAFT_INTERVAL_MS = 2_000;
const CHANGE_INTERVAL_MS = 400;
const SETTLE_MS = 120; // For the new frame to scroll and paint before it is uncovered.
const PATIENCE_MS = 4_000; // A page that waits on something slow is shown as far as it got.
const MAX_ERRORS = 50;

export const page = remembered(projectKey("preview-page"), /** @type {string | null} */ (null));
/** The visible frame, then the one that is loading, if any. */
export const frames = signal(/** @type {Frame[]} */ ([]));

let lastId = 0;
let scroll = { x: 0, y: 0 };
/** Something changed while a load was under way, or while nobody was looking. */
let outdated = false;

/** @param {string | null} path @returns {path is string} */
const isPage = (path) => /\.html?$/i.test(path ?? "");

/** @param {string} path */
export const urlOf = (path) =>
  session.preview_url + path.split("/").map(encodeURIComponent).join("/");

/** The drafts that change what the page looks like. */
const drafts = computed(() =>
  [...fileCards.value.values()].filter(
    ({ path, state }) =>
      (state === "writing" || state === "unfinished") &&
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
  frames.value = [
    ...frames.peek(),
    { id, path, url: urlOf(path), halfWritten, errors: [], errorsAtLoad: 0 },
  ];
  setTimeout(() => uncover(id), PATIENCE_MS);
}

const reloadForDraft = throttle(
  () => (isGrowing.peek() || outdated) && reload(),
  DRAFT_INTERVAL_MS,
);
const reloadForChange = throttle(reload, CHANGE_INTERVAL_MS);

/** @param {number} id */
function uncover(id) {
  if (frames.value[1]?.id !== id) return;
  frames.value = frames.value.slice(1);
  if (outdated) (isGrowing.value ? reloadForDraft : reloadForChange)();
}

/** @param {string} path */
function show(path) {
  if (path === page.peek()) return;
  page.value = path;
  scroll = { x: 0, y: 0 };
  reloadForChange();
}

/** @param {number} id @param {Partial<Frame>} change */
function update(id, change) {
  frames.value = frames.value.map((frame) => (frame.id === id ? { ...frame, ...change } : frame));
}

/** @param {Frame} frame @param {HTMLIFrameElement} element */
export function onFrameLoaded(frame, element) {
  if (element.dataset.loaded) return; // The user followed a link, which starts at its own place.
  element.dataset.loaded = "true";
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
  } else if (data.type === "error" && !frame.halfWritten && frame.errors.length < MAX_ERRORS) {
    const line = Math.trunc(Number(data.line)) || null;
    const error = { message: String(data.message), file: String(data.file), line };
    update(frame.id, { errors: [...frame.errors, error] });
  } else if (data.type === "loaded") {
    onPageLoaded(frame, String(data.path));
  }
}

/** @param {Frame} frame */
const isCurrent = (frame) => frame.id === frames.value[0].id && frame.path === page.value;

/** Also called when the user has followed a link. @param {Frame} frame @param {string} path */
function onPageLoaded(frame, path) {
  const moved = path !== frame.path;
  if (moved && isCurrent(frame)) {
    page.value = path;
    scroll = { x: 0, y: 0 };
  }
  // A page's first errors come before it says that it has loaded, so those must stay.
  const errors = frame.errors
    .slice(frame.errorsAtLoad)
    .filter(({ file }) => !moved || file !== frame.path);
  update(frame.id, { path, errors, errorsAtLoad: errors.length });
}

activePath.subscribe((path) => isPage(path) && show(path));
onAgentFile(({ path, state }) => {
  if (isPage(path) && (state === "writing" || state === "written")) show(path);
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
onConnected(() => frames.value.length > 0 && reloadForChange());
onNotice("files_changed", reloadForChange);
