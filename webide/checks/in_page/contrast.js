// Judges each piece of text against what is painted behind it.
//
// A gradient gives several possible backgrounds. Text is called unreadable only if it fails on all
// of them, while the readable share counts the part of them on which it passes.
import { contrast, gradients, hex, mix, parse } from "./colors.js";
import { lineOf, lineage, nameOf, visibleTexts } from "./elements.js";

/** @typedef {import("./colors.js").Color} Color */

const NEEDED = 3;
const MAX_BACKGROUNDS = 24;
const SECOND_LOOK_MS = 3000;
const PICTURES = "img, video, canvas, svg, svg *, iframe";

export function measure() {
  const totals = { judged: 0, readable: 0, unjudged: 0 };
  /** @type {Map<string, number>} */
  const behindText = new Map();
  const unreadable = new Map();
  for (const { element, characters, pairs } of judgeAll()) {
    const best = pairs?.toSorted((a, b) => b.ratio - a.ratio)[0];
    if (!pairs || !best) {
      totals.unjudged += characters;
      continue;
    }
    const [color, background] = [hex(best.color), hex(best.background)];
    totals.judged += characters;
    totals.readable += (characters * pairs.filter((p) => p.ratio >= NEEDED).length) / pairs.length;
    behindText.set(background, (behindText.get(background) ?? 0) + characters);
    if (best.ratio < NEEDED && !unreadable.has(color + background)) {
      const place = { name: nameOf(element), line: lineOf(element) };
      unreadable.set(color + background, { ...place, color, background, ratio: best.ratio });
    }
  }
  const background = [...behindText].sort((a, b) => b[1] - a[1])[0]?.[0] ?? hex(canvasColor());
  return { ...totals, background, unreadable: [...unreadable.values()] };
}

function judgeAll() {
  const canvas = canvasColor();
  const deadline = performance.now() + SECOND_LOOK_MS;
  const hitEverything = new CSSStyleSheet();
  hitEverything.replaceSync("* { pointer-events: auto !important }");
  document.adoptedStyleSheets.push(hitEverything);
  const judged = visibleTexts()
    .filter(({ node }) => /[\p{L}\p{N}]/u.test(node.data)) // Emoji bring their own colours.
    .filter(({ element }) => !element.closest("svg, :disabled, [aria-hidden=true]"))
    .map(({ node, element, range }) => {
      let pairs = judge(element, lineage(element), canvas);
      // Ancestors are the cheap guess. A header may really lie over the section that follows it.
      if (pairs?.some((pair) => pair.ratio < NEEDED) && performance.now() < deadline) {
        pairs = judge(element, paintedBelow(element, range), canvas);
      }
      return { element, characters: node.data.replace(/\s/g, "").length, pairs };
    });
  document.adoptedStyleSheets.pop();
  scrollTo({ top: 0, behavior: "instant" });
  return judged;
}

/** White, or near black for a page that declares a dark colour scheme. */
function canvasColor() {
  const probe = document.documentElement.appendChild(document.createElement("webide-probe"));
  probe.style.setProperty("color", "Canvas", "important");
  const color = parse(getComputedStyle(probe).color);
  probe.remove();
  return color;
}

/**
 * The element and everything under the middle of its text, topmost first.
 * @param {Element} element
 * @param {Range} range
 */
function paintedBelow(element, range) {
  const middle = () => {
    const box = range.getClientRects()[0] ?? range.getBoundingClientRect();
    return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
  };
  scrollTo({ top: 0, behavior: "instant" });
  if (middle().y >= innerHeight)
    scrollTo({ top: middle().y - innerHeight / 2, behavior: "instant" });
  const stack = document.elementsFromPoint(middle().x, middle().y);
  if (!stack.includes(element)) return lineage(element);
  const roots = lineage(element).slice(-2); // The body's background fills the whole window.
  return [...stack.slice(stack.indexOf(element)).filter((box) => !roots.includes(box)), ...roots];
}

/**
 * Each colour that the text may have on each background. Null where styles cannot tell.
 * @param {Element} element
 * @param {Element[]} layers Topmost first.
 * @param {Color} canvas
 */
function judge(element, layers, canvas) {
  const styles = lineage(element).map((box) => getComputedStyle(box));
  const style = getComputedStyle(element);
  const isOutlined = style.textShadow !== "none" || parseFloat(style.webkitTextStrokeWidth) > 0;
  const isFiltered = styles.some(
    (box) => /invert|brightness|contrast/.test(box.filter) || box.mixBlendMode !== "normal",
  );
  /** @type {Color[] | null} */
  let backgrounds = [canvas];
  for (const layer of layers.toReversed()) backgrounds = paint(layer, backgrounds);
  if (!backgrounds || isFiltered) return null;

  const opacity = styles.reduce((product, box) => product * Number(box.opacity), 1);
  const pairs = backgrounds.flatMap((background) =>
    inks(style, styles).map((ink) => {
      const color = mix(ink, background, ink[3] * opacity);
      return { color, background, ratio: contrast(color, background) };
    }),
  );
  return isOutlined && pairs.every((pair) => pair.ratio < NEEDED) ? null : pairs;
}

/**
 * The text's colour, or the colours of the background that shows through its letters.
 * @param {CSSStyleDeclaration} style
 * @param {CSSStyleDeclaration[]} styles Of the element and its ancestors.
 */
function inks(style, styles) {
  const fill = parse(style.webkitTextFillColor);
  const stencil = styles.find((box) => box.backgroundClip.includes("text"));
  if (fill[3] > 0) return [fill];
  return stencil ? gradients(stencil.backgroundImage).flat() : [];
}

/**
 * @param {Element} layer
 * @param {Color[] | null} below Null when it is a picture.
 */
function paint(layer, below) {
  const style = getComputedStyle(layer);
  if (layer.matches(PICTURES)) return null;
  if (style.backgroundClip.includes("text")) return below;
  const opacity = lineage(layer).reduce(
    (all, box) => all * Number(getComputedStyle(box).opacity),
    1,
  );
  let colors = paintStyle(style, opacity, below);
  for (const pseudo of ["::before", "::after"]) {
    const overlay = getComputedStyle(layer, pseudo);
    const isBackdrop =
      overlay.content !== "none" &&
      /absolute|fixed/.test(overlay.position) &&
      parseFloat(overlay.width) >= layer.clientWidth * 0.9 &&
      parseFloat(overlay.height) >= Math.min(layer.clientHeight, innerHeight) * 0.9;
    if (isBackdrop) colors = paintStyle(overlay, opacity * Number(overlay.opacity), colors);
  }
  return colors;
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {number} opacity
 * @param {Color[] | null} below
 */
function paintStyle(style, opacity, below) {
  if (style.backgroundImage.includes("url(")) return null;
  // A gradient that is only a few pixels high is an underline.
  const isLine = /(^|\s)[0-4]px/.test(style.backgroundSize);
  const coats = [
    [parse(style.backgroundColor)],
    ...(isLine ? [] : gradients(style.backgroundImage)),
  ];
  let colors = below;
  for (const coat of coats) {
    const under = colors;
    if (coat.every((color) => color[3] * opacity === 1)) colors = coat;
    else if (under) colors = coat.flatMap((top) => under.map((b) => mix(top, b, top[3] * opacity)));
    const stride = Math.ceil((colors?.length ?? 0) / MAX_BACKGROUNDS);
    colors = colors?.filter((_, index) => index % stride === 0) ?? null;
  }
  return colors;
}
