// Brings a page to rest, and reads what is on it.
import {
  all,
  finishAnimations,
  isInSource,
  isVisible,
  lineOf,
  lineage,
  visibleTexts,
} from "./elements.js";

/**
 * @typedef {object} Miss A query that found nothing, as watch.js noted it.
 * @property {string} selector
 * @property {string} url
 * @property {number} line
 * @property {boolean} whileParsing
 */

const LOAD_MS = 4000;
const SCROLL_MS = 3000;
const REACTION_MS = 100;

/** @param {number} milliseconds */
function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export async function loaded() {
  const deadline = performance.now() + LOAD_MS;
  while (document.readyState !== "complete" && performance.now() < deadline) await pause(10);
}

/** Waits for the page to load and react, then skips its transitions to their end. */
export async function settle() {
  await loaded();
  await pause(REACTION_MS);
  finishAnimations();
}

/** Many pages load images and reveal sections only as they come into view. */
export async function scrollThrough() {
  await settle();
  if (await scrollDown()) await settle();
}

/** Down and back up. False if the page fits its window. */
export async function scrollDown() {
  const deadline = performance.now() + SCROLL_MS;
  const end = document.documentElement.scrollHeight - innerHeight;
  const stride = Math.max(innerHeight * 0.7, end / 60);
  for (let top = stride; top < end + stride && performance.now() < deadline; top += stride) {
    scrollTo({ top, behavior: "instant" });
    await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame); // Observers hear of a scroll one frame later.
  }
  scrollTo({ top: 0, behavior: "instant" });
  return end > 0;
}

/** The visible text, a line for each block. */
export function textLines() {
  const lines = [];
  let previous = { block: /** @type {Element | undefined} */ (undefined), right: 0 };
  for (const { node, element, range } of visibleTexts()) {
    const block = lineage(element).find((box) => getComputedStyle(box).display !== "inline");
    const boxes = [...range.getClientRects()];
    const gap = Math.abs((boxes[0]?.left ?? 0) - previous.right) > 1 ? " " : "";
    if (block === previous.block) lines[lines.length - 1] += gap + node.data;
    else lines.push(node.data);
    previous = { block, right: boxes.at(-1)?.right ?? 0 };
  }
  return lines.map((line) => line.replace(/\s+/g, " ").trim());
}

/** The visible text, then what the fields hold. */
export async function visibleLines() {
  await settle();
  const lines = textLines();
  for (const field of /** @type {HTMLInputElement[]} */ (all("input, textarea, select"))) {
    const value = ["checkbox", "radio"].includes(field.type) ? field.checked : field.value;
    const name = field.id || field.name || field.type;
    if (value && isVisible(field)) lines.push(`[${name}: ${value}]`);
  }
  return lines.map((line) => line.replace(/\s+/g, " ").trim());
}

/**
 * Every link, and for a link within the page, the id that it lacks.
 * @param {boolean} routesByHash
 */
export function links(routesByHash) {
  const anchors = all("a[href]").filter((link) => link instanceof HTMLAnchorElement);
  const names = new Set(all("[id], a[name]").flatMap((e) => [e.id, e.getAttribute("name")]));
  return anchors.map((link) => {
    const id = decodeURIComponent(link.hash.slice(1).replace(/%(?![0-9a-f]{2})/gi, "%25"));
    const samePage = link.host === location.host && link.pathname === location.pathname;
    const needsTarget = samePage && !routesByHash && !/^(top$|$|[/!])/i.test(id);
    const missingId = needsTarget && !names.has(id) ? id : null;
    return { href: link.getAttribute("href"), url: link.href, missingId, line: lineOf(link) };
  });
}

/** Elements of the source whose id an earlier one has, so that no script or link finds them. */
export function repeatedIds() {
  return all("[id]:not(svg *)")
    .map((element) => ({ element, id: element.getAttribute("id") }))
    .filter(
      ({ element, id }) => id && isInSource(element) && document.getElementById(id) !== element,
    )
    .map(({ element, id }) => ({ id, line: lineOf(element) }));
}

export function brokenImages() {
  return [...document.images]
    .filter((image) => image.getAttribute("src") && image.complete && !image.naturalWidth)
    .filter((image) => image.currentSrc && isVisible(image))
    .map((image) => ({
      src: image.getAttribute("src"),
      url: image.currentSrc.replace(/#.*/, ""),
      line: lineOf(image),
    }));
}

/**
 * The queries that are still in vain, and the scripts that may yet make what they seek.
 * @param {Miss[]} noted
 */
export function stillEmpty(noted) {
  const misses = noted.flatMap((miss) => {
    const matches = all(`:is(${miss.selector})`);
    const tooEarly = miss.whileParsing && matches.some((match) => comesAfter(match, miss));
    return tooEarly || !matches.length ? [{ ...miss, tooEarly }] : [];
  });
  return { misses, inlineScripts: [...document.scripts].map((script) => script.text) };
}

/**
 * Whether the parser had yet to reach the element when the script asked for it.
 * @param {Element} element
 * @param {Miss} miss
 */
function comesAfter(element, miss) {
  const script = [...document.scripts].find((script) => script.src === miss.url);
  const line = script ? lineOf(script) : miss.line;
  return isInSource(element) && (lineOf(element) ?? 0) > (line ?? Infinity);
}
