// Which page the preview shows, and when it loads again. A new load happens in a frame behind the
// visible one and takes its place when ready, so nothing flickers.
import { computed, effect, signal } from "@preact/signals";
import { fileCards, onAgentFile } from "../core/conversation.js";
import { messageOf } from "../core/format.js";
import { connection, onConnected, onNotice } from "../core/socket.js";
import { throttle } from "../core/timing.js";
import { activePath } from "../editor/tabs.js";
import { view } from "../shell/layout.js";
import { rootEntries } from "../tree/folders.js";
import { toast } from "../ui/toasts.js";
import { checkedEntries, isProjectPath, withEntries } from "./entries.js";
import { arrive, canGo, go, here, isServer, page, placeOf, push, replace } from "./history.js";
import { inSources, openSite } from "./sites.js";

/**
 * @typedef {object} Frame
 * @property {number} id
 * @property {string} path a file of the project, or a dev server's origin
 * @property {number} visit its place in the history
 * @property {string} origin
 * @property {string} url at which it began
 * @property {boolean} bridged
 * @property {boolean} halfWritten by an agent that is still writing, so its errors mean nothing
 * @property {string[]} drafts the unfinished ones that it shows
 * @property {number} starts how many documents have begun in it
 * @property {unknown} [leaving] what it said of the document that is to come
 * @property {import("./entries.js").Entry[]} entries its console
 */

// A load takes the model's cores for a while, and each adds less to a long draft.
const DRAFT_INTERVAL_MS = 2_000;
const LONGEST_DRAFT_INTERVAL_MS = 6_000;
const RESTART_MS = 1500; // Flask looks at its modules once a second.
const CHANGE_INTERVAL_MS = 400;
const SETTLE_MS = 120; // For the new frame to scroll and paint before it is uncovered.
const PATIENCE_MS = 4_000; // A page that waits on something slow is shown as far as it got.
const ANSWER_MS = 4_000;

/** The visible frame, then the one that is loading, if any. */
export const frames = signal(/** @type {Frame[]} */ ([]));

/** Each frame's window, by its id. @type {Map<number, Window>} */
export const windows = new Map();

let lastId = 0;
let isOpening = false;
/** Something changed while a load was under way, or while nobody was looking. */
let outdated = false;
/** Stylesheets that changed, and wait to be swapped. @type {Set<string>} */
const changedSheets = new Set();

/** @param {string | null} path @returns {path is string} */
export const isPage = (path) => /\.html?$/i.test(path ?? "");

/** @param {string} path */
const shapesPage = (path) =>
  !isServer(page.value) && (path === page.value || /\.(css|m?js)$/i.test(path));

const growing = computed(() =>
  [...fileCards.value.values()].filter(
    ({ path, state }) => state === "writing" && shapesPage(path),
  ),
);
export const isGrowing = computed(() => growing.value.length > 0);

/** @param {Frame} frame */
const showsDraft = (frame) => frame.halfWritten || frame.drafts.length > 0;

export async function reload() {
  const visit = here.peek();
  const shown = view.peek() !== "code" && !document.hidden;
  outdated = !shown || isOpening || frames.peek().length > 1;
  if (!visit || outdated) return;
  isOpening = true;
  const halfWritten = isGrowing.peek();
  const site = await openSite(visit).catch((error) => {
    if (connection.peek() === "open") toast(messageOf(error)); // A new connection loads it again.
  });
  isOpening = false;
  if (site && here.peek() === visit && view.peek() !== "code") {
    const { origin, at, root, bridged } = site;
    const [id, path, drafts] = [(lastId += 1), visit.page, site.drafts.filter(shapesPage)];
    replace({ page: path, at, root });
    const frame = {
      id,
      path,
      visit: visit.id,
      origin,
      url: origin + at,
      bridged,
      halfWritten,
      drafts,
    };
    frames.value = [...frames.peek(), { ...frame, starts: 0, entries: [] }];
    setTimeout(() => uncover(id), PATIENCE_MS);
  } else outdated ||= Boolean(site);
  if (outdated && frames.peek().length < 2) reloadForChange();
}

let draftBegan = 0;
isGrowing.subscribe(() => (draftBegan = performance.now()));
const reloadForDraft = throttle(
  () => (isGrowing.peek() || outdated) && reload(),
  () =>
    Math.min(DRAFT_INTERVAL_MS + (performance.now() - draftBegan) / 3, LONGEST_DRAFT_INTERVAL_MS),
);
const reloadForChange = throttle(reload, CHANGE_INTERVAL_MS);

/**
 * Tells the visible page's bridge something.
 * @param {{type: string} & Record<string, unknown>} message
 * @returns {Promise<unknown>} its answer, or undefined if there is none
 */
export function tellPage(message) {
  const { port1, port2 } = new MessageChannel();
  const [frame] = frames.peek();
  if (frame?.bridged) windows.get(frame.id)?.postMessage(message, frame.origin, [port2]);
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
  const settled = frame && !loading && !showsDraft(frame) && !stale;
  if (!settled || (await tellPage({ type: "swap", paths })) !== true) reloadForChange();
}

/** What a server such as Flask puts into a page without reloading it. @param {string} path */
function onSavedForServer(path) {
  if (!frames.peek()[0]?.bridged) return;
  if (path.endsWith(".py")) setTimeout(reloadForChange, RESTART_MS);
  else if (/(^|\/)(templates|static)\//.test(path)) reloadForChange();
}

/** A dev server may write files as it serves. @param {{paths: string[], saved?: boolean}} change */
function onFilesChanged({ paths, saved }) {
  if (isServer(page.peek())) return saved && paths.forEach(onSavedForServer);
  if (!paths.every((path) => /\.css$/i.test(path))) return reloadForChange();
  for (const path of paths) changedSheets.add(path);
  swapping = swapping.then(swapSheets);
}

/** @param {number} id */
function uncover(id) {
  if (frames.value[1]?.id !== id) return;
  frames.value = frames.value.slice(1);
  outdated ||= !isCurrent(frames.value[0]);
  if (outdated) (isGrowing.value ? reloadForDraft : reloadForChange)();
}

/** @param {import("./history.js").Place} place */
export function navigate(place) {
  push(place);
  reloadForChange();
}

/** @param {number} step */
export function travel(step) {
  if (!canGo(step)) return;
  go(step);
  reloadForChange();
}

/** @param {string} source a page, or an address from `serverAddress` */
export function show(source) {
  if (source !== page.peek()) navigate(placeOf(source));
}

/**
 * A dev server stays until the user chooses something else. A template makes no sense without one.
 * @param {string} path
 */
const follow = (path) => isServer(page.peek()) || /(^|\/)templates\//.test(path) || show(path);

/** @param {number} id @param {Partial<Frame>} change */
function update(id, change) {
  frames.value = frames.value.map((frame) => (frame.id === id ? { ...frame, ...change } : frame));
}

/** @param {Frame} frame @param {HTMLIFrameElement} element */
export function onFrameLoaded(frame, element) {
  if (frame.leaving) onMoved(frame, frame.leaving, "push");
  if (element.dataset.loaded) return; // The user followed a link, which starts at its own place.
  element.dataset.loaded = "true";
  const scroll = isCurrent(frame) && frame.bridged && here.value?.scroll;
  if (scroll) element.contentWindow?.postMessage({ type: "scroll_to", ...scroll }, frame.origin);
  setTimeout(() => uncover(frame.id), SETTLE_MS);
}

/**
 * The page is code that nobody has read, so nothing it says is taken on trust.
 * @param {Frame} frame @param {any} data
 */
export function onPageMessage(frame, data) {
  if (data.type === "scroll" && here.value && isCurrent(frame) && frame === frames.value[0]) {
    here.value.scroll = { x: Number(data.x) || 0, y: Number(data.y) || 0 };
  } else if (data.type === "started") {
    update(frame.id, { entries: [], starts: frame.starts + 1 });
    onMoved(frame, data, frame.starts ? data.how : "replace");
  } else if (data.type === "moved") {
    onMoved(frame, data, data.how);
  } else if (data.type === "leaving") {
    update(frame.id, { leaving: data });
  } else if (data.type === "console" && !frame.halfWritten) {
    const batch = checkedEntries(data.entries);
    logging = logging.then(() => log(frame, batch));
  }
}

let logging = Promise.resolve();

/** @param {Frame} frame @param {import("./entries.js").Entry[]} batch */
async function log({ id, path, starts }, batch) {
  const find = () => frames.value.find((each) => each.id === id && each.starts === starts);
  const placed = isServer(path) && find() ? await inSources(path, batch) : batch;
  const frame = find();
  if (frame) update(id, { entries: withEntries(frame.entries, placed) });
}

/** @param {Frame} frame */
export const clearConsole = (frame) => update(frame.id, { entries: [] });

/** @param {Frame} frame */
export const isCurrent = (frame) => frame.visit === here.value?.id;

/** By a link, a redirect or a router. @param {Frame} frame @param {any} data @param {unknown} how */
function onMoved(frame, { path: named, at }, how) {
  update(frame.id, { leaving: undefined });
  const path = isServer(frame.path) ? frame.path : named;
  if (!isServer(frame.path) && !isProjectPath(path)) return;
  if (!isCurrent(frame) || typeof at !== "string" || !/^\/.{0,19000}$/.test(at)) return;
  arrive({ page: path, at, root: here.value?.root }, how);
  update(frame.id, { path, visit: here.value?.id });
}

activePath.subscribe((path) => isPage(path) && follow(path));
onAgentFile(({ path, state }) => {
  if (isPage(path) && (state === "writing" || state === "written")) follow(path);
  // A draft that was stopped, dropped or equalled the file changes the page but nothing on disk.
  const wasDraft = state === "unfinished" ? shapesPage(path) : frames.value.some(showsDraft);
  // Not every dev server reloads its pages, and the user is waiting to see this change.
  const isServed = state === "written" && isServer(page.value) && frames.value[0]?.bridged;
  if ((state !== "writing" && wasDraft) || isServed) reloadForChange();
});
onNotice("snapshot", ({ cards }) => {
  const left = cards.flatMap((card) =>
    card.kind === "file" && card.state === "unfinished" ? card.path : [],
  );
  const draft = left.findLast(isPage);
  if (draft && !page.value) show(draft);
  else if (left.some(shapesPage) || frames.value.some(showsDraft)) reloadForChange();
});
onNotice("topic_changed", ({ topic }) => {
  if (topic !== "site" || !page.value || isServer(page.value)) return;
  replace({ page: page.value });
  reloadForChange();
});
effect(() => {
  if (!page.value && rootEntries.value?.some(({ path }) => path === "index.html"))
    show("index.html");
});
effect(() => {
  // Half a script cannot run, so only markup and styles are worth loading as they grow.
  if (growing.value.some(({ path }) => !/js$/i.test(path))) reloadForDraft();
});
view.subscribe((shown) => {
  if (shown === "code") frames.value = [];
  else if (frames.peek().length === 0) reloadForChange();
});
document.addEventListener("visibilitychange", () => outdated && reloadForChange());
onConnected(() => (frames.value.length === 0 || !isServer(page.value)) && reloadForChange());
onNotice("files_changed", onFilesChanged);
