// What a page shows at one moment, in a form that is quick to take and to compare.
import { all, finishAnimations, isVisible, visibleTexts } from "./elements.js";

const STYLES = `color background-color background-image border-color border-style border-radius
  box-shadow outline-style opacity transform filter font text-decoration-line text-transform
  text-align animation-name animation-play-state fill stroke content z-index`.split(/\s+/);
const ATTRIBUTES =
  /^(aria-.*|alt|title|placeholder|href|src|srcset|srcdoc|type|disabled|readonly|required|open|lang|target|download|action|min|max|step|pattern|m..length|contenteditable|d|points)$/;

/** @param {string} text A 53-bit digest, which only has to tell two texts apart. */
export function digest(text) {
  let [low, high] = [0x811c9dc5, 0x1000193];
  for (let index = 0; index < text.length; index += 1) {
    low = Math.imul(low ^ text.charCodeAt(index), 0x1000193);
    high = Math.imul(high ^ low, 0x5bd1e995) ^ (high >>> 15);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/**
 * An element's place, what a user meets of its attributes, and the given styles. Its classes are
 * left out: one that no rule uses changes nothing.
 * @param {any} element
 * @param {string[]} properties
 */
export function portray(element, properties) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const parts = [left + scrollX, top + scrollY, width, height, element.scrollLeft];
  for (const { name, value } of element.attributes) {
    if (ATTRIBUTES.test(name)) parts.push(`${name}=${value}`);
  }
  for (const pseudo of [null, "::before", "::after"]) {
    const style = getComputedStyle(element, pseudo);
    if (pseudo && style.content === "none") continue;
    for (const name of properties) parts.push(style.getPropertyValue(name));
  }
  if (element instanceof HTMLCanvasElement) parts.push(pixels(element));
  if (element instanceof HTMLMediaElement)
    parts.push(element.muted, element.volume, element.playbackRate);
  if (element.shadowRoot) parts.push(element.shadowRoot.getHTML());
  return parts.join("|");
}

/** @param {HTMLCanvasElement} canvas */
function pixels(canvas) {
  if (!canvas.width || !canvas.height) return "";
  const small = new OffscreenCanvas(96, 96).getContext("2d", { willReadFrequently: true });
  small.imageSmoothingQuality = "medium"; // So that a thin line still leaves a trace.
  small.drawImage(canvas, 0, 0, 96, 96);
  return digest(small.getImageData(0, 0, 96, 96).data.join());
}

export function shownElements() {
  return all("html, body, body *").filter(isVisible);
}

export function shownTexts() {
  return visibleTexts().map(({ node }) => node.data.replace(/\s+/g, " ").trim());
}

/** @typedef {ReturnType<typeof snapshot>} Snapshot */
export function snapshot() {
  finishAnimations();
  const elements = shownElements();
  const fields = elements.filter((element) =>
    element.matches("input, textarea, select, progress, meter"),
  );
  return {
    texts: shownTexts(),
    /** @type {Map<Element, string | boolean>} */
    values: new Map(
      fields.map((f) => [f, /checkbox|radio/.test(f.type) ? f.checked : `${f.value}`]),
    ),
    look: digest(document.title + elements.map((element) => portray(element, STYLES)).join()),
    stored: JSON.stringify([{ ...localStorage }, { ...sessionStorage }, document.cookie]),
  };
}

/**
 * How many things differ: each new text counts, and all else together.
 * @param {Snapshot} before
 * @param {Snapshot} after
 * @param {Element[]} touched Fields that the step itself changed.
 */
export function distance(before, after, touched = []) {
  const whole = (/** @type {Snapshot} */ { texts, look, stored, values }) =>
    JSON.stringify([
      texts,
      look,
      stored,
      [...values].map(([field, value]) => touched.includes(field) || value),
    ]);
  if (whole(before) === whole(after)) return 0;
  return after.texts.filter((text, index) => text !== before.texts[index]).length || 1;
}
