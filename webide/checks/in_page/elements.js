// What all the in-page checks share.

const LINE = "data-webide-line";

/** @param {string} selector */
export function all(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
}

/**
 * The element, then its parent, and so on.
 * @param {Element} element
 * @returns {Element[]}
 */
export function lineage(element) {
  return element.parentElement ? [element, ...lineage(element.parentElement)] : [element];
}

/** @param {Element} element */
export function isVisible(element) {
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

/** @param {Element} element */
export function isInSource(element) {
  return element.hasAttribute(LINE);
}

/**
 * For an element that a script made, the line of its container.
 * @param {Element} element
 */
export function lineOf(element) {
  return Number(element.closest(`[${LINE}]`)?.getAttribute(LINE)) || null;
}

/** @param {Element} element */
export function selectorOf(element) {
  const id = element.getAttribute("id"); // In a form, `.id` may be a field.
  if (id) return `#${CSS.escape(id)}`;
  const name = element.classList[0];
  return name ? `${element.localName}.${CSS.escape(name)}` : element.localName;
}

/**
 * Such as `#plans p`: a selector that a reader of the source would recognise.
 * @param {Element} element
 */
export function nameOf(element) {
  const own = selectorOf(element);
  const around = own.startsWith("#") ? null : element.parentElement?.closest("[id], [class]");
  return (around ? `${selectorOf(around)} ${own}` : own).slice(0, 80);
}

/** Skips transitions and animations to their end. */
export function finishAnimations() {
  for (const animation of document.getAnimations()) {
    try {
      animation.finish();
    } catch {
      animation.cancel(); // It has no end.
    }
  }
}

/** The text nodes that take up room on the screen, each with its element. */
export function visibleTexts() {
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    const element = node.parentElement;
    if (!element || !node.data.trim() || !isVisible(element)) continue;
    const range = new Range();
    range.selectNodeContents(node);
    const box = range.getBoundingClientRect();
    if (box.width && box.right + scrollX > 0 && !isFoldedAway(element)) {
      texts.push({ node, element, range });
    }
  }
  return texts;
}

/**
 * A collapsed answer, or text meant for screen readers alone.
 * @param {Element} element
 */
function isFoldedAway(element) {
  const fold = element.closest("details:not([open])");
  if (fold === element) return true;
  return lineage(element).some((box) => {
    if (box === document.body || box === document.documentElement) return false;
    const { overflow, display } = getComputedStyle(box);
    const clips = overflow !== "visible" && !["inline", "contents"].includes(display);
    return clips && Math.min(box.clientWidth, box.clientHeight) <= 1;
  });
}
