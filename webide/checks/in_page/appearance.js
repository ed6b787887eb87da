// A digest of all that a visitor can see of a page, to tell whether a change had any effect.
import { all, finishAnimations } from "./elements.js";
import { digest, portray, shownElements, shownTexts } from "./snapshot.js";

// What the browser's own styles, or an attribute, may set. Reading all 500 properties is slow.
const COMMON = `display position inset width height margin padding color background-color font
  border-width border-style border-color outline text-decoration text-align list-style cursor
  overflow white-space vertical-align appearance content fill stroke stroke-width`.split(/\s+/);
const COVERED = new RegExp(
  `^(--.*|${COMMON.join("|")}|top|right|bottom|left|line-height|font-(size|weight|style|family)` +
    "|(margin|padding|list-style|overflow)-(?!wrap).*|border-.*-(width|style|color))$",
);
// States and parts that no computed style shows while the page is at rest.
const STATES =
  /:(hover|active|focus(-visible|-within)?|visited|target|checked|disabled|(user-)?(in)?valid)\b|::(?!before|after)[\w-]+/g;

export function appearance() {
  finishAnimations();
  const elements = shownElements();
  const properties = [...COMMON, ...declaredWithEffect(elements)];
  const root = document.documentElement;
  const places = new Map(elements.map((element, index) => [element, index]));
  return digest(
    JSON.stringify([
      document.title,
      all("meta[content], link[rel~=icon]").map((tag) => tag.content ?? tag.href),
      all("input, textarea, select, option").map(
        (field) => field.label ?? [field.value, field.checked],
      ),
      shownTexts(),
      portray(
        root,
        [...getComputedStyle(root)].filter((name) => !name.startsWith("--")),
      ),
      elements.map((element) => digest(element.localName + portray(element, properties))),
      [...document.styleSheets].flatMap((sheet) => dormant(rulesOf(sheet), places, "", "")),
    ]),
  );
}

/**
 * The properties that the page sets, and in which some element then differs from the root.
 * @param {HTMLElement[]} elements
 */
function declaredWithEffect(elements) {
  /** @returns {string[]} */
  const declared = (/** @type {any} */ owner) => [
    ...(owner.style ?? []),
    ...rulesOf(owner.styleSheet ?? owner).flatMap(declared),
  ];
  const names = new Set([...document.styleSheets, ...elements].flatMap(declared));
  const [root, ...styles] = elements.flatMap((element) =>
    [null, "::before", "::after"]
      .map((pseudo) => getComputedStyle(element, pseudo))
      .filter((style) => style.content !== "none"),
  );
  const varies = (/** @type {string} */ name) =>
    styles.some((style) => style.getPropertyValue(name) !== root.getPropertyValue(name));
  return [...names].filter((name) => !COVERED.test(name) && varies(name)).sort();
}

/** @param {CSSStyleSheet | CSSGroupingRule | null} sheet */
function rulesOf(sheet) {
  try {
    return [...(sheet?.cssRules ?? [])];
  } catch {
    return []; // It is outside the project, and did not load.
  }
}

/**
 * The rules that wait for a state, such as a hover, or for another medium, with what they reach.
 * @param {any[]} rules
 * @param {Map<Element, number>} places
 * @param {string} medium The conditions around the rules that do not hold now.
 * @param {string} parent The selector that the rules are nested in.
 */
function dormant(rules, places, medium, parent) {
  return rules.flatMap((rule) => {
    if (rule instanceof CSSImportRule) return dormant(rulesOf(rule.styleSheet), places, medium, "");
    if (rule instanceof CSSKeyframesRule) {
      const plays = (element) =>
        getComputedStyle(element).animationName.split(", ").includes(rule.name);
      return [...places.keys()].some(plays) ? [rule.cssText] : [];
    }
    const waits = rule instanceof CSSMediaRule && !matchMedia(rule.conditionText).matches;
    const selector = rule.selectorText?.replaceAll("&", `:is(${parent})`) ?? parent;
    const inner = dormant(
      [...(rule.cssRules ?? [])],
      places,
      waits ? medium + rule.conditionText : medium,
      selector,
    );
    const states = selector.match(STATES);
    if (!rule.style?.length || !(states || medium)) return inner;
    const atRest = selector.replace(/::(before|after)/g, "").replace(STATES, ":is(*)");
    const reached = all(`:is(${atRest})`).filter((element) => places.has(element));
    if (!reached.length) return inner;
    const style = getComputedStyle(reached[0]);
    const declared = rule.style.cssText.replace(/var\((--[\w-]+)/g, (_, name) =>
      style.getPropertyValue(name),
    );
    return [[medium, states, reached.map((element) => places.get(element)), declared], ...inner];
  });
}
