// Finds what there is to press, in the order in which a person would try it, and presses it.
import { all, isInSource, isVisible, lineOf, lineage, selectorOf } from "./elements.js";
import { announce, isSearch, typedFields } from "./fields.js";

/**
 * @typedef {object} Control
 * @property {any} element
 * @property {"click" | "choose" | "search" | "enter" | "key"} kind
 * @property {string} key The same when a script draws the element anew.
 * @property {string} family Shared by controls that are alike, such as each row's button.
 * @property {string} label
 * @property {number} rank
 * @property {HTMLOptionElement} [option]
 */

const BUTTONS = "button, [type=button], [type=submit], [type=reset], [type=image], [role=button]";
const OTHERS = "summary, [role=tab], [role=switch], [role=menuitem]";
const BOXES = "[type=checkbox], [type=radio]";
const MAX_OF_A_FAMILY = 3;
const MAX_LABELS = 2; // A button that counts its own presses has a new label every time.
const MAX_OPTIONS = 4;

// What takes back or ends another control's work comes after it, wherever it stands on the page.
const RANK = { loneSearch: 0, other: 1, choice: 2, stops: 4, search: 5, clears: 7, enter: 8 };
/** @type {[RegExp, number][]} */
const LATE = [
  [/^[-−–<‹←]\s*\d*$|\b(prev(ious)?|back|undo|less|minus|subtract|decre\w+|down)\b/i, 3],
  [/\b(stop|pause)\b/i, RANK.stops],
  [/^[×✕✖x❌🗑]\uFE0F?$|\b(delete|remove|close|cancel|dismiss|del)\b/iu, 6],
  [/^(A?C|CE)$|\b(reset|clear|restart|again)\b/i, RANK.clears],
];
const OPERATORS = [/^\+$/, /^[-−–]$/, /^[*×x]$/i, /^[/÷]$/];

/** @type {WeakSet<EventTarget>} Those with a click handler, as effects.js tells. */
const listening = new WeakSet();
addEventListener("webide-listens", (event) => listening.add(event.target), true);
/** @type {WeakMap<Element, Set<string>>} */
const labelsSeen = new WeakMap();
/** @type {Map<Element, number>} */
const serials = new Map();

/** @param {any} element */
function labelOf(element) {
  const own = element.localName === "select" ? "" : element.textContent.trim();
  const value = element.matches(BUTTONS) ? element.value : "";
  const text =
    own || element.labels?.[0]?.textContent || element.ariaLabel || element.title || value;
  return (text ?? "").replace(/\s+/g, " ").trim().slice(0, 40);
}

/** @param {HTMLElement} element */
function isClickable(element) {
  if (element.matches(`${BUTTONS}, ${OTHERS}`)) return true;
  if (element.matches("html, body, form, input, textarea, select, option, label")) return false;
  if (element.parentElement.closest(`${BUTTONS}, ${OTHERS}, a, label`)) return false;
  if (listening.has(element)) return true;
  if (element.matches("a[href]"))
    return /^(#$|javascript:)/.test(element.getAttribute("href")) && isHeard(element);
  const points = (/** @type {Element} */ box) => getComputedStyle(box).cursor === "pointer";
  return isHeard(element) && points(element) && !points(element.parentElement);
}

/** @param {HTMLElement} element */
function isHeard(element) {
  return [...lineage(element), document, window].some((target) => listening.has(target));
}

/** @param {any} element A styled checkbox is often hidden behind its label. */
function isUsable(element) {
  const shown =
    isVisible(element) || (element.matches(BOXES) && [...(element.labels ?? [])].some(isVisible));
  return (
    shown && !element.matches(":disabled, [aria-disabled=true]") && !element.closest("[inert]")
  );
}

/** @returns {Omit<Control, "key" | "family">[]} */
function found() {
  const scope = document.querySelector("dialog:modal") ?? document;
  const typed = typedFields().filter((field) => scope.contains(field));
  const controls = [];
  for (const element of all("body *").filter((each) => scope.contains(each))) {
    const add = (kind, rank, more) =>
      controls.push({ element, kind, rank, label: labelOf(element), ...more });
    if (element instanceof HTMLSelectElement) {
      const options = isUsable(element)
        ? [...element.options].filter((o) => o.value && !o.disabled)
        : [];
      for (const option of options.slice(1, MAX_OPTIONS))
        add("choose", RANK.choice, { option, label: option.text.slice(0, 40) });
    } else if (element.matches(BOXES)) {
      if (isUsable(element) && !element.matches(":required, [type=radio]:checked"))
        add("choose", RANK.choice);
    } else if (typed.includes(element)) {
      if (isSearch(element)) add("search", typed.length > 1 ? RANK.search : RANK.loneSearch);
      if (typed.length === 1 && element.matches("input:not([type=range], [type=color])"))
        add("enter", RANK.enter);
    } else if (isClickable(element) && isUsable(element)) {
      add("click", LATE.find(([is]) => is.test(labelOf(element)))?.[1] ?? RANK.other);
    }
  }
  return controls;
}

/** @returns {Control[]} */
export function controls() {
  const counts = new Map();
  const offered = found().flatMap((control) => {
    const { element, kind, label } = control;
    const family = `${kind} ${element.localName} ${element.getAttribute("id") ?? lineOf(element)} ${label}`;
    counts.set(family, (counts.get(family) ?? 0) + 1);
    const labels = labelsSeen.get(element) ?? new Set();
    if (labels.size < MAX_LABELS) labelsSeen.set(element, labels.add(label));
    const isSpent =
      counts.get(family) > MAX_OF_A_FAMILY || (kind === "click" && !labels.has(label));
    return isSpent ? [] : [{ ...control, family, key: `${family} ${counts.get(family)}` }];
  });
  const digits = new Set(offered.map(({ label }) => label).filter((label) => /^\d$/.test(label)));
  const keys =
    digits.size === 10
      ? offered.filter(({ kind, label }) => kind === "click" && label.length <= 3)
      : [];
  for (const key of keys) key.kind = "key";
  return offered.sort((a, b) => a.rank - b.rank);
}

/**
 * The presses that make sense of one key of a keypad: those that lead up to it, then the rest.
 * Keys pressed in the order of the page would spell nonsense.
 * @param {Control} control
 * @param {Control[]} offered
 */
export function keySequence(control, offered) {
  const key = (/** @type {string} */ label) => offered.find((other) => other.label === label);
  const clear = offered.find((other) => other.rank === RANK.clears);
  let presses = [[clear, key("8")], [control]];
  if (/^\d$/.test(control.label)) presses = [[clear], [control]];
  const operator =
    control.label === "=" ? key("+") : OPERATORS.some((is) => is.test(control.label)) && control;
  if (operator) presses = [[clear, key("8"), operator, key("2")], [key("=")]];
  return presses.map((part) => part.filter(Boolean).map(({ element }) => element));
}

/** @param {HTMLElement} element */
export function click(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  const at = { clientX: left + width / 2, clientY: top + height / 2 };
  const how = { bubbles: true, cancelable: true, view: window, ...at };
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) {
    element.dispatchEvent(new PointerEvent(type, how));
  }
}

/** @param {Control} control */
export function choose({ element, option }) {
  if (!option) return click(element);
  option.selected = true;
  announce(element);
}

/** @param {HTMLInputElement} field */
export function pressEnter(field) {
  const key = { key: "Enter", code: "Enter", keyCode: 13, bubbles: true, cancelable: true };
  const unhandled =
    field.dispatchEvent(new KeyboardEvent("keydown", key)) &&
    field.dispatchEvent(new KeyboardEvent("keypress", { ...key, charCode: 13 }));
  if (unhandled && field.form) {
    const button = field.form.querySelector(
      ":is(button, input):default:not([type=checkbox], [type=radio])",
    );
    if (button) button.click();
    else HTMLFormElement.prototype.requestSubmit.call(field.form);
  }
  field.dispatchEvent(new KeyboardEvent("keyup", key));
}

/**
 * Shared by buttons of which only some can act at a time, such as a board's cells: those that a
 * script made side by side. Any other button shares it only with itself, under another label.
 * @param {HTMLElement} element
 */
function peersOf(element) {
  const isAlike = (/** @type {Element} */ other) => selectorOf(other) === selectorOf(element);
  if (!isInSource(element) && [...element.parentElement.children].every(isAlike)) {
    return `${lineOf(element)} ${selectorOf(element.parentElement)} ${selectorOf(element)}`;
  }
  if (!serials.has(element)) serials.set(element, serials.size);
  return String(serials.get(element));
}

/**
 * What page_user.py needs to know of a control.
 * @param {Control} control
 */
export function describe({ element, kind, key, family, label, rank }) {
  const selector = selectorOf(element);
  const name =
    label && !selector.startsWith("#")
      ? `"${label}"`
      : label
        ? `"${label}" (${selector})`
        : selector;
  const verb = { choose: "choosing", search: "typing into", enter: "pressing Enter in" }[kind];
  const isBuiltIn = element.form && element.type !== "button";
  return {
    key,
    kin: [family, peersOf(element)],
    name,
    action: `${verb ?? "clicking"} ${name}`,
    line: lineOf(element),
    button: !verb && element.matches(`${BUTTONS}, [onclick]`),
    heard: Boolean(isBuiltIn) || isHeard(element),
    stops: rank === RANK.stops,
    repeatable: kind === "click" || kind === "choose",
  };
}
