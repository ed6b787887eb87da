// Tries each button and form once, to bring out the errors in their handlers.
import { all, isVisible, nameOf, selectorOf } from "./elements.js";

const CONTROLS = "form, button, input[type=button], input[type=checkbox], [role=button], [onclick]";
/** @type {Record<string, string>} */
const SAMPLES = {
  text: "Sample",
  textarea: "Sample",
  search: "Sample",
  password: "Sample-password-1",
  email: "sample@example.test",
  url: "https://example.test/",
  tel: "5550100",
  number: "1",
  date: "2030-01-15",
  time: "12:00",
};

const used = new WeakSet();
/** @type {HTMLElement | undefined} */
let chosen;

/** Says what `useChosen` will do, so that a freeze can be blamed on it. Null when all is done. */
export function chooseNext() {
  chosen = all(CONTROLS).find(
    (control) => !used.has(control) && isVisible(control) && !control.matches(":disabled"),
  );
  if (!chosen) return null;
  used.add(chosen);
  return `${chosen instanceof HTMLFormElement ? "submitting" : "clicking"} ${nameOf(chosen)}`;
}

export async function useChosen() {
  fillFields();
  if (chosen instanceof HTMLFormElement) HTMLFormElement.prototype.requestSubmit.call(chosen);
  else if (chosen instanceof HTMLElement) chosen.click();
  await new Promise((resolve) => setTimeout(resolve, 10));
}

export function fillFields() {
  for (const field of /** @type {HTMLInputElement[]} */ (all("input, textarea"))) {
    if (field.type === "checkbox" && field.required) field.checked = true;
    const sample = SAMPLES[field.type];
    if (sample && !field.value && !field.readOnly) field.value = field.min || sample;
  }
}

/** What there is to click on or type into. */
export function selectors() {
  const controls = all("button, input, select, textarea, [role=button], [onclick]");
  return [...new Set(controls.filter(isVisible).map(selectorOf))].slice(0, 20);
}
