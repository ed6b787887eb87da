// Fills a page's fields with samples, and remembers what each was given.
import { all, isVisible } from "./elements.js";
import { Samples, labelOf } from "./samples.js";

const NOT_TYPED = /^(hidden|checkbox|radio|file|button|submit|reset|image)$/;

/** @param {HTMLInputElement} field */
export function isSearch(field) {
  return field.type === "search" || /\b(search|filter)\b/.test(labelOf(field));
}

export function typedFields() {
  return /** @type {HTMLInputElement[]} */ (all("input, textarea")).filter(
    (field) =>
      !NOT_TYPED.test(field.type) &&
      field.matches(":enabled") &&
      !field.readOnly &&
      isVisible(field),
  );
}

/**
 * The events of typing a field's last character and leaving it.
 * @param {HTMLElement} field
 */
export function announce(field) {
  const key = { key: /** @type {HTMLInputElement} */ (field).value.at(-1), bubbles: true };
  const isTyped = field.localName !== "select";
  if (isTyped) field.dispatchEvent(new KeyboardEvent("keydown", key));
  field.dispatchEvent(new InputEvent("input", { bubbles: true }));
  if (isTyped) field.dispatchEvent(new KeyboardEvent("keyup", key));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

export class Fields {
  /** @type {Map<HTMLElement, string>} */
  given = new Map();

  /** @param {string[]} numeric */
  constructor(numeric) {
    this.samples = new Samples(numeric);
  }

  /** @param {HTMLInputElement} field */
  sampleFor(field) {
    if (!this.given.has(field)) this.given.set(field, this.samples.next(field));
    return this.given.get(field);
  }

  /**
   * Fills what is new or empty, and returns it. No event is sent, so that a page which reacts as
   * one types never sees half of its input. A search is left out, since it would hide the rest.
   */
  fill() {
    const typed = typedFields().filter((f) => !isSearch(f) && !(f.value && this.given.has(f)));
    for (const field of typed) field.value = this.sampleFor(field);
    const unchosen = /** @type {HTMLSelectElement[]} */ (all("select:enabled")).filter(
      (select) => !select.value && select.options.length > 1 && isVisible(select),
    );
    for (const select of unchosen) {
      select.value =
        [...select.options].find((option) => option.value && !option.disabled)?.value ?? "";
    }
    const boxes = /** @type {HTMLInputElement[]} */ (all("[type=checkbox], [type=radio]"));
    for (const box of boxes) box.checked ||= box.validity?.valueMissing;
    return [...typed, ...unchosen];
  }

  /** Other values, and no event: a result that is already shown leaves its button nothing to do. */
  vary() {
    for (const field of typedFields()) field.value = this.samples.next(field);
  }
}
