// Takes the steps that page_user.py asks for, and tells what each one changed.
import { all, finishAnimations, isVisible } from "./elements.js";
import { Fields, announce, isSearch, typedFields } from "./fields.js";
import { loaded, scrollDown, textLines } from "./page.js";
import { choose, click, controls, describe, keySequence, pressEnter } from "./pressing.js";
import { distance, shownTexts, snapshot } from "./snapshot.js";

const AT_ONCE_MS = 0;
const WAITS_MS = [1000, 2000]; // A message may come and go within three seconds.

/** @type {Fields} */
let fields;
let seen = { left: false, reloads: false, refused: false };
let motion = 0; // How much the page kept changing by itself at the end of the last step.
/** @type {string | undefined} The first button that worked, which a choice may need to take effect. */
let mainButton;

/**
 * Lets the page's clock run, and returns what effects.js noted.
 * @param {number} milliseconds
 */
function run(milliseconds) {
  return new Promise((resolve) => {
    performance.addEventListener("webide-ran", (event) => resolve(JSON.parse(event.detail)), {
      once: true,
    });
    performance.dispatchEvent(new CustomEvent("webide-run", { detail: milliseconds }));
  });
}

/** Keeps the page from leaving, and notes that it meant to. */
function holdPage() {
  navigation.addEventListener("navigate", (event) => {
    seen.left = true;
    if (!event.destination.sameDocument) event.preventDefault();
  });
  addEventListener("submit", (event) => {
    const attribute = (name) =>
      event.submitter?.getAttribute(`form${name}`) ?? event.target.getAttribute(name);
    const action = URL.parse(attribute("action") ?? "", location.href);
    if (
      event.defaultPrevented ||
      attribute("method") === "dialog" ||
      action?.protocol === "javascript:"
    )
      return;
    event.preventDefault();
    seen.left = true;
    seen.reloads = action?.origin === location.origin && action.pathname === location.pathname;
  });
  addEventListener("invalid", () => (seen.refused = true), true);
  addEventListener("click", ({ target }) => (seen.left ||= target.type === "file"), true);
}

/** @param {string[]} numeric Sample words that the page is known to read as numbers. */
export async function start(numeric) {
  fields = new Fields(numeric);
  holdPage();
  await loaded();
  await run(AT_ONCE_MS);
  finishAnimations();
  // Sections that fade in as they come into view.
  if (all("body *").some((box) => box.checkVisibility() && !isVisible(box))) await scrollDown();
}

/** Lets the page's opening moves end, learns whether it keeps moving, and reads it. */
export async function read() {
  await watch(() => {});
  const values = all("input, textarea")
    .filter(isVisible)
    .map((field) => field.value);
  return { lines: textLines(), texts: [...shownTexts(), ...values] };
}

export async function resized() {
  await new Promise(requestAnimationFrame); // The page hears of its new size.
  await run(AT_ONCE_MS);
  finishAnimations();
  return controls().map(describe);
}

export async function fill() {
  await resized();
  const filled = fields.fill();
  return report(await watch(() => filled.forEach(announce)));
}

/** @param {{key: string, vary: boolean}} request */
export async function press({ key, vary }) {
  const control = controls().find((offer) => offer.key === key);
  if (!control) return report(await watch(() => {}));
  await refill();
  if (vary) fields.vary();
  // Filling may have made the page draw it anew.
  const fresh = control.element.isConnected
    ? control
    : controls().find((offer) => offer.key === key);
  return report(await STEPS[control.kind](fresh ?? control));
}

async function refill() {
  const filled = fields.fill();
  filled.forEach(announce);
  if (filled.length) await run(AT_ONCE_MS);
}

/** @type {Record<string, (control: import("./pressing.js").Control) => ReturnType<typeof watch>>} */
const STEPS = {
  async click({ element, key }) {
    const change = await watch(() => click(element));
    if (change.reacted && fields.given.size) mainButton ??= key;
    return change;
  },

  async choose(control) {
    const { element } = control;
    const group = element.type === "radio" ? all("[type=radio]") : [element];
    const change = await watch(() => choose(control), group);
    const button = !change.reacted && controls().find((offer) => offer.key === mainButton);
    return button ? watch(() => click(button.element)) : change;
  },

  async search({ element }) {
    element.value = fields.sampleFor(element);
    const change = await watch(() => announce(element));
    if (change.reacted || !typedFields().every(isSearch)) {
      element.value = "";
      announce(element);
      await run(WAITS_MS[0]);
    }
    return change;
  },

  enter({ element }) {
    element.value = fields.sampleFor(element);
    return watch(() => pressEnter(element));
  },

  async key(control) {
    for (const field of typedFields()) field.value = field.defaultValue; // The keys do the typing.
    const [leadIn, presses] = keySequence(control, controls());
    leadIn.forEach(click);
    await run(AT_ONCE_MS);
    return { ...(await watch(() => presses.forEach(click))), unclear: true };
  },
};

/**
 * Acts, lets three seconds pass, and compares.
 * @param {() => void} act
 * @param {Element[]} touched Fields that the act itself changes.
 */
async function watch(act, touched = []) {
  const [before, focused] = [snapshot(), document.activeElement];
  seen = { left: false, reloads: false, refused: false };
  act();
  const notes = [await run(AT_ONCE_MS)];
  const views = [snapshot()];
  for (const wait of WAITS_MS) {
    notes.push(await run(wait));
    views.push(notes.at(-1).fired ? snapshot() : views.at(-1));
  }
  const [now, soon, last] = views;
  const [{ set, cleared, acted }, oldMotion] = [notes[0], motion];
  motion = distance(soon, last);
  // On a page that changes by itself, only a start or a stop can be laid to the control.
  const later = motion > 0 || distance(now, soon) > 0 || notes.some((note) => note.acted);
  const started = later && (set > 0 || !oldMotion);
  const stopped = oldMotion > 0 && (cleared > 0 || (notes[2].fired > 0 && motion < oldMotion));
  const said = notes.flatMap((note) => [...note.said, ...note.copied]);
  const moved = seen.left || focused !== document.activeElement;
  const atOnce = acted || moved || distance(before, now, touched) > 0;
  return {
    reacted: !seen.refused && (atOnce || started || stopped || said.length > 0),
    unclear: seen.refused || all("[type=file]").length > 0,
    keptMoving: oldMotion > 0 && motion > 0,
    reloads: seen.reloads,
    outlasts: said.length > 0 || before.stored !== now.stored || acted,
    before: before.texts,
    after: [...outcome(before, started ? [last, soon, now] : [now]), ...said],
    parsed: notes.flatMap((note) => note.parsed),
  };
}

/**
 * The texts and new field values that a step came to. If none is new, those shown for a while.
 * @param {import("./snapshot.js").Snapshot} before
 * @param {import("./snapshot.js").Snapshot[]} views The latest first.
 */
function outcome(before, views) {
  const readings = views.map(({ texts, values }) => [
    ...texts,
    ...[...values]
      .filter(
        ([field, value]) => value !== before.values.get(field) && field.localName !== "select",
      )
      .map(([, value]) => value)
      .filter((value) => value && value !== true),
  ]);
  return (
    readings.find((texts) => texts.some((text) => !before.texts.includes(text))) ?? readings[0]
  );
}

/** @param {Awaited<ReturnType<typeof watch>>} change */
function report(change) {
  return {
    ...change,
    controls: controls().map(describe),
    fields: fields.given.size,
    samples: [...fields.given.values()].filter(Boolean),
    guessed: fields.samples.guessed,
  };
}
