// Tries a known kind of behaviour as a visitor would, and says what did not happen.
// Each trial gets the elements that its script looked up, a list for each lookup.
import { fillFields } from "./controls.js";
import { isVisible } from "./elements.js";
import { scrollThrough, settle } from "./page.js";

/** @typedef {(...found: any[][]) => Promise<string | false>} Trial */

const REACTION_MS = 600;
const PROGRESS_MS = 2500;
const FILE_NAME = "sample.txt";

/**
 * Whether `read` gives something else soon after `act`.
 * @param {() => unknown} read
 * @param {() => unknown} act
 */
async function changes(read, act, patience = REACTION_MS) {
  const before = String(read());
  await act();
  const deadline = performance.now() + patience;
  while (String(read()) === before && performance.now() < deadline) await settle();
  return String(read()) !== before;
}

/** @param {HTMLElement} element */
function shownIn(element) {
  return [...element.children].filter(isVisible).map((child) => child.textContent);
}

/** @param {HTMLFormElement} form */
function submit(form) {
  // Were the script to let the form go, the page would be gone too.
  addEventListener("submit", (event) => event.preventDefault());
  fillFields();
  form.noValidate = true;
  form.requestSubmit();
}

function carriedFile() {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File(["sample"], FILE_NAME));
  return dataTransfer;
}

/** @type {Record<string, Trial>} */
const TRIALS = {
  menu: async ([button], [nav]) =>
    !(await changes(() => isVisible(nav), () => button.click())) && "The button does not open the menu.",

  theme: async ([button]) =>
    !(await changes(() => getComputedStyle(document.body).color, () => button.click())) && "The button does not change the theme.",

  tabs: async (tabs, panes) =>
    tabs.length > 1 && !(await changes(() => panes.map(isVisible), () => tabs[1].click()) && panes.some(isVisible)) && "The second tab does not show its pane.",

  slides: async (slides, _, [next]) =>
    slides.length > 1 && !(await changes(() => slides.map(isVisible), () => next.click())) && "The next slide does not appear.",

  async filter([search], entries) {
    /** @param {string} value */
    const type = (value) => {
      search.value = value;
      for (const name of ["input", "keyup"]) search.dispatchEvent(new Event(name, { bubbles: true }));
    };
    const read = () => entries.map((entry) => isVisible(entry) && getComputedStyle(entry).display);
    const atFirst = String(read());
    const [word] = entries[0].innerText.match(/\p{L}+/u) ?? [""];
    if (!(await changes(read, () => type("zqzq")))) return "Typing hides nothing.";
    await changes(read, () => type(word));
    if (!isVisible(entries[0])) return "An entry stays hidden when a word of its text is typed.";
    await changes(read, () => type(""));
    return String(read()) !== atFirst && "Clearing the search must give every entry its own display again.";
  },

  async sort(headings, [body]) {
    const inOrder = String(shownIn(body));
    for (const heading of headings) {
      heading.click();
      if (String(shownIn(body)) !== inOrder) return false;
    }
    return new Set(shownIn(body)).size > 2 && "No heading reorders the rows.";
  },

  confirm: async ([form], [status]) =>
    !(await changes(() => status.textContent, () => submit(form))) && "Sending the form shows no message.",

  async expand(items) {
    for (const item of items.slice(0, 2)) {
      item.querySelector("summary").click();
      await settle();
      if (!item.open) return "A click does not open an answer.";
    }
    return false;
  },

  async files([panel], _, [status]) {
    const drop = new DragEvent("drop", { dataTransfer: carriedFile(), bubbles: true, cancelable: true });
    await changes(() => status.textContent, () => panel.dispatchEvent(drop));
    return !status.textContent.includes(FILE_NAME) && "A dropped file's name is not shown.";
  },

  async progress([button], [input], [bar]) {
    fillFields();
    if (input.type === "file") input.files = carriedFile().files;
    button.click();
    const moves = () => changes(() => bar.value, () => {}, PROGRESS_MS);
    if (bar.value === 0 && !(await moves())) return "A click on the button does not move the bar.";
    // Whether it goes on by itself or with each click is the user's to say.
    const goesOn = async () => (await moves()) || changes(() => bar.value, () => button.click());
    return bar.value < bar.max && !(await goesOn()) && "The bar moves once and then stops.";
  },

  async calculate(inputs, [status]) {
    const answered = await changes(() => status.textContent, () => {
      for (const input of inputs) if (input.type === "text") input.value = "2";
      fillFields();
      for (const input of inputs) input.dispatchEvent(new Event("input", { bubbles: true }));
      status.parentElement.querySelector("button")?.click();
    });
    return (!answered || /NaN|undefined/.test(status.textContent)) && "No result is shown.";
  },

  async scroll(links) {
    const far = links.find((link) => (document.getElementById(link.hash.slice(1))?.offsetTop ?? 0) > innerHeight);
    return Boolean(far) && !(await changes(() => scrollY, () => far.click())) && "A link no longer leads to its section.";
  },

  async reveal(sections) {
    await scrollThrough();
    const marked = sections.some((section) => section.classList.contains("visible"));
    return !(marked && sections.every(isVisible)) && "The sections do not appear on scrolling.";
  },
};

/**
 * Null if it works, if its kind has no trial, or if the page lacks its elements.
 * @param {{kind: string, selectors: string[]}} behaviour
 */
export async function failure({ kind, selectors }) {
  await settle();
  const found = selectors.map((selector) => [...document.querySelectorAll(selector)]);
  return (found.every((each) => each.length) && (await TRIALS[kind]?.(...found))) || null;
}
