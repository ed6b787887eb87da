// The half of the preview's bridge that knows elements: their places in the source, their
// stylesheets, and which one the user points at. It is served in one scope with preview-bridge.js.
/* exported watchMarkers, pickElements, inspectSheets, cluesOf */

/**
 * Takes the server's marker off each element. Observers run before the parser's next script does,
 * so the page never sees one.
 * @returns {(element: Element) => string | undefined} the "line:column" of an element's tag
 */
function watchMarkers() {
  const MARKER = "data-webide-at";
  const places = new WeakMap();

  /** @param {Node} node */
  function take(node) {
    if (node.nodeType !== 1 || !node.hasAttribute(MARKER)) return;
    places.set(node, node.getAttribute(MARKER));
    node.removeAttribute(MARKER);
  }
  /** @param {MutationRecord[]} records */
  function takeAll(records) {
    for (const { target, addedNodes } of records) [target, ...addedNodes].forEach(take);
  }
  const observer = new MutationObserver(takeAll);
  // `<html>` and `<head>` exist already, so their tags only add attributes.
  observer.observe(document, { childList: true, subtree: true, attributeFilter: [MARKER] });
  document.addEventListener("DOMContentLoaded", () => {
    takeAll(observer.takeRecords());
    observer.disconnect();
  });
  return (element) => (take(element), places.get(element));
}

/**
 * @param {(element: Element) => string | undefined} placeOf
 * @param {(url: string) => string} projectPath
 */
function inspectSheets(placeOf, projectPath) {
  /** The sheet after those that it imports. @param {CSSStyleSheet} sheet @returns {CSSStyleSheet[]} */
  function withImports(sheet) {
    if (sheet.href && !sheet.href.startsWith(`${location.origin}/`)) return [];
    try {
      const imported = [...sheet.cssRules].map((rule) => rule.styleSheet).filter(Boolean);
      return [...imported.flatMap(withImports), sheet];
    } catch {
      return []; // It failed to load, so its rules may not be read.
    }
  }
  /** @param {CSSStyleSheet} sheet */
  function nameOf({ href, ownerNode }) {
    const path = href ? projectPath(href) : ownerNode?.dataset?.viteDevId; // Vite inlines a file.
    return path ? { path } : { place: placeOf(ownerNode) ?? "" };
  }
  /** @param {CSSStyleSheet} sheet */
  const isInForce = (sheet) => !sheet.disabled && matchMedia(sheet.media.mediaText).matches;

  /** A copy holds the styles while the page's own link loads again. @param {HTMLLinkElement} link */
  async function refresh(link) {
    /** @param {HTMLLinkElement} element */
    const loaded = (element) =>
      new Promise((resolve, reject) => {
        element.addEventListener("load", resolve, { once: true });
        element.addEventListener("error", reject, { once: true });
      });
    const url = new URL(link.href);
    url.searchParams.set("webide", String(Date.now()));
    const copy = Object.assign(link.cloneNode(), { href: url.href, id: "" });
    link.after(copy);
    await loaded(copy);
    link.href = url.href;
    await loaded(link);
    copy.remove();
  }

  return {
    inForce: () => [...document.styleSheets].filter(isInForce).flatMap(withImports).map(nameOf),
    /** @param {string[]} paths @returns {Promise<boolean>} false if the page must load again */
    async swap(paths) {
      const linked = [...document.styleSheets].filter((sheet) => sheet.href);
      const users = paths.map((path) =>
        linked.filter((sheet) => withImports(sheet).some((each) => nameOf(each).path === path)),
      );
      if (users.some((sheets) => sheets.length === 0)) return false;
      await Promise.all([...new Set(users.flat())].map((sheet) => refresh(sheet.ownerNode)));
      return true;
    },
  };
}

/** @param {Element} element such as `button.buy` */
function labelOf(element) {
  const id = element.getAttribute("id");
  const classes = [...element.classList].slice(0, 2).map((name) => `.${name}`);
  return (element.localName + (id ? `#${id}` : classes.join(""))).slice(0, 80);
}

/** For a dev server's page, which has no markers: the element's, then each ancestor's. @param {Element} element */
function cluesOf(element) {
  const short = (text) => text.trim().replace(/\s+/g, " ").slice(0, 60).toWellFormed();
  const clues = [];
  for (let at = element; at && clues.length < 12; at = at.parentElement) {
    const values = [...at.attributes].flatMap(({ name, value }) =>
      name === "class" ? [...at.classList] : [short(value)],
    );
    const text = [...at.childNodes].find((node) => node.nodeType === 3 && node.data.trim());
    clues.push({
      tag: at.localName,
      values: values.slice(0, 30).map(short),
      text: short(text?.data ?? ""),
    });
  }
  return clues;
}

/** @param {Element | null} from @param {"next" | "previous" | "parent" | "past"} way */
function neighbourOf(from, way) {
  if (from && way === "parent") return from === document.body ? from : from.parentElement;
  const all = [...document.querySelectorAll("body *")].filter(
    (each) => each === from || (each.checkVisibility() && each.getBoundingClientRect().height),
  );
  const at = all.indexOf(from);
  if (at < 0) return all.find((each) => each.getBoundingClientRect().top >= 0) ?? all[0];
  if (way === "previous") return all[at - 1];
  return all.slice(at + 1).find((each) => way === "next" || !from.contains(each));
}

/** How many levels above `element` the selector matches, or -1. @param {Element} element @param {string} selector */
function distanceTo(element, selector) {
  try {
    const match = element.closest(selector);
    let levels = 0;
    for (let at = element; match && at !== match; at = at.parentElement) levels += 1;
    return match ? levels : -1;
  } catch {
    return -1; // The browser ignores that rule too.
  }
}

/** Keeps the pointer from the page while `isOn()`. @param {() => boolean} isOn @param {(event: PointerEvent) => void} handle */
function holdPointer(isOn, handle) {
  const types = "pointermove pointerdown pointerup mousedown mouseup click dblclick";
  for (const type of types.split(" ")) {
    const hold = (event) => {
      if (!isOn() || !event.isTrusted) return;
      event.preventDefault();
      event.stopImmediatePropagation();
      handle(event);
    };
    window.addEventListener(type, hold, true);
  }
}

/**
 * The IDE draws the outline, so picking adds nothing to the page.
 * @param {(message: object) => void} post @param {(element: Element) => object} describe
 */
function pickElements(post, describe) {
  let isOn = false;
  let isChosen = false;
  /** @type {Element | null} */
  let current = null;

  function outline() {
    if (!isOn || !current) return;
    const { x, y, width, height } = current.getBoundingClientRect();
    post({ type: "outline", label: labelOf(current), x, y, width, height });
  }
  function choose() {
    if (!current) return;
    isChosen = true;
    post({ type: "picked", ...describe(current) });
  }
  /** @param {PointerEvent} event */
  function onPointer({ type, target }) {
    // Not `click`, which a disabled button never gets.
    const chooses = type === "pointerup";
    if (!chooses && (type !== "pointermove" || isChosen || target === current)) return;
    current = target;
    outline();
    if (chooses) choose();
  }
  holdPointer(() => isOn, onPointer);
  for (const type of ["scroll", "resize"]) window.addEventListener(type, outline, true);

  return {
    choose,
    /** @param {{on: boolean}} message */
    pick: ({ on }) => void ([isOn, isChosen, current] = [on, false, null]),
    /** @param {{way: "next" | "previous" | "parent" | "past"}} message */
    move({ way }) {
      isChosen = false;
      current = neighbourOf(current, way) ?? current;
      current?.scrollIntoView({ block: "nearest", behavior: "instant" });
      outline();
    },
    /** @param {{selectors: {text: string, media: string[]}[]}} message */
    match: ({ selectors }) =>
      selectors.map(({ text, media }) =>
        media.every((query) => matchMedia(query).matches) ? distanceTo(current, text) : -1,
      ),
  };
}
