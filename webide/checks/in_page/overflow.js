// Finds what makes a page scroll sideways.
import { all, lineOf, lineage, nameOf, visibleTexts } from "./elements.js";

const TOLERANCE = 1;

/** The outermost elements that reach past the window, the widest first. */
export function culprits() {
  const { clientWidth, scrollWidth } = document.scrollingElement ?? document.documentElement;
  const edge = clientWidth + TOLERANCE;
  const roots = all("html, body");
  const locked = roots.some((root) => /hidden|clip/.test(getComputedStyle(root).overflowX));
  if (scrollWidth <= edge || locked) return [];

  /** @type {Map<Element, number>} */
  const reach = new Map();
  for (const { element, range } of visibleTexts()) {
    if (!clips(element)) reach.set(element, range.getBoundingClientRect().right); // A long word.
  }
  for (const element of all("body, body *")) {
    reach.set(element, Math.max(reach.get(element) ?? 0, element.getBoundingClientRect().right));
  }
  const outermost = [...reach].filter(([element, right]) => {
    if (right <= edge || getComputedStyle(element).position === "fixed") return false;
    const around = lineage(element).slice(1, -1);
    return !around.some((box) => (reach.get(box) ?? 0) > edge || clips(box));
  });
  // Nothing is left when a pseudo-element or a margin is to blame.
  if (!outermost.length) return [{ name: "The page", right: scrollWidth, line: null }];
  return outermost
    .sort((a, b) => b[1] - a[1])
    .map(([element, right]) => ({
      name: nameOf(element),
      right: Math.round(right),
      line: lineOf(element),
    }))
    .filter((culprit, index, list) => list.findIndex((c) => c.name === culprit.name) === index);
}

/** @param {Element} element */
function clips(element) {
  const { overflowX, position } = getComputedStyle(element);
  return element !== document.body && (overflowX !== "visible" || position === "fixed");
}

/** Boxes that are pinned across the window, and hold text beyond its edge where nobody can scroll. */
export function cutOff() {
  const edge = document.documentElement.clientWidth + TOLERANCE;
  const boxes = visibleTexts()
    .filter(({ range }) => range.getBoundingClientRect().right > edge)
    .map(({ element }) => lineage(element).find(clips))
    .filter((box) => box && getComputedStyle(box).overflowX === "visible")
    .filter((box) => box.getBoundingClientRect().left < edge / 4); // Or it is a closed drawer.
  return [...new Set(boxes)].map((box) => ({ name: nameOf(box), line: lineOf(box) }));
}
