// Where the preview is, and where it has been. Each load has a new frame, so the browser's own
// history cannot serve.
import { computed, effect, signal } from "@preact/signals";
import { projectKey, remembered } from "../core/storage.js";
import { serverAddress } from "./servers.js";

/**
 * @typedef {object} Place
 * @property {string} page a file of the project, or a dev server's origin
 * @property {string} [at] path, query and hash. Without it, the page's own address.
 * @property {string} [root] the folder that `at` starts from
 * @property {string} [rest] a query and hash for the page's own address
 * @typedef {Place & {id: number, scroll?: {x: number, y: number}}} Visit
 */

const MAX_VISITS = 100;

const trail = signal({ visits: /** @type {Visit[]} */ ([]), index: -1 });
let lastId = 0;

export const here = computed(
  () => /** @type {Visit | undefined} */ (trail.value.visits[trail.value.index]),
);
export const page = computed(() => here.value?.page ?? null);

/** No project path holds `//`. @param {string | null} source */
export const isServer = (source) => /^https?:\/\//.test(source ?? "");

/** @param {string} source a file, or an address from `serverAddress` @returns {Place} */
export function placeOf(source) {
  if (!isServer(source)) return { page: source };
  const { origin, href } = new URL(source);
  return { page: origin, at: href.slice(origin.length) };
}

/** @param {number} step */
export const canGo = (step) => Boolean(trail.value.visits[trail.value.index + step]);

/** @param {number} step */
export function go(step) {
  if (canGo(step)) trail.value = { ...trail.value, index: trail.value.index + step };
}

/** @param {Place} place */
export function push(place) {
  const before = trail.peek().visits.slice(0, trail.peek().index + 1);
  const visits = [...before, { ...place, id: (lastId += 1) }].slice(-MAX_VISITS);
  trail.value = { visits, index: visits.length - 1 };
}

/** @param {Place} place */
export function replace({ page, at, root }) {
  const { visits, index } = trail.peek();
  const scroll = visits[index].page === page ? visits[index].scroll : undefined;
  trail.value = {
    visits: visits.with(index, { page, at, root, scroll, id: visits[index].id }),
    index,
  };
}

/** The page has moved by itself. @param {Place} place @param {unknown} how as the Navigation API names it */
export function arrive(place, how) {
  const { visits, index } = trail.peek();
  /** @param {number} step */
  const isAt = (step) => visits[index + step]?.at === place.at;
  const step = how === "traverse" && [-1, 1].find(isAt);
  if (step) go(step);
  else if (how === "replace" || isAt(0)) replace(place);
  else push(place);
}

const lastPage = remembered(projectKey("preview-page"), /** @type {string | null} */ (null));
const lastAddress = remembered(projectKey("preview-address"), {});
// The IDE may have moved to the port of a server that is remembered.
if (lastPage.value && (!isServer(lastPage.value) || serverAddress(lastPage.value)))
  push({ ...placeOf(lastPage.value), ...lastAddress.value });
effect(() => {
  lastPage.value = page.value;
  lastAddress.value = { at: here.value?.at, root: here.value?.root };
});
