// What a person might type into a field, judged by its type, its label and its limits.
// The n-th field of a kind gets that kind's n-th sample, so that two pages get the same input.

const WORDS = ["Maple", "Cedar", "Birch", "Aspen", "Rowan", "Hazel", "Larch", "Alder"];
const NUMBERS = [12, 5, 8, 20, 3, 16, 7, 9];
const PROSE = ["Maple trees grow slowly. They like the sun.", "Cedar wood smells good."];

/** @type {[RegExp, number[]][]} The first that matches a label decides. */
const QUANTITIES = [
  [/%|percent|\brate\b/, [15, 6, 25]],
  [/\bage\b/, [34, 41]],
  [/\byear\b/, [1990, 2010]],
  [/\b(number of|how many|count|quantity|qty|people|persons|years)\b/, [4, 2, 6]],
  [/[$€£]|\b(amount|price|cost|total|balance)\b/, [120, 45, 80]],
  [/\(m\)|\bmet(er|re)s\b/, [1.75, 2.5]],
  [/\b(cm|height)\b|centimet/, [175, 60]],
  [/\bkg\b|\bweight\b/, [70, 55]],
];
const NUMERIC = /\b(number|num|hours|minutes|seconds|days|months|width|length)\b/;

/** @type {Record<string, string[]>} */
const BY_TYPE = {
  email: ["maple@example.test"], // One only: a second field usually confirms the first.
  password: ["Maple-pass-42!"],
  url: ["https://example.test/maple", "https://example.test/cedar"],
  tel: ["2025550142", "2025550187"],
  date: ["2030-03-10", "2030-04-24"],
  birthday: ["1990-06-20", "1994-02-11"],
  "datetime-local": ["2030-03-10T09:30", "2030-04-24T17:45"],
  month: ["2030-03", "2030-07"],
  week: ["2030-W11", "2030-W17"],
  time: ["11:30", "17:45"],
  color: ["#3366cc", "#cc6633"],
  postcode: ["90210"],
  json: ['{"tree": "Maple", "height": 12}'],
};
/** @type {[RegExp, string][]} What a plain text field's label says that it holds. */
const TYPE_BY_LABEL = [
  [/\be ?mail\b/, "email"],
  [/\bpassword\b/, "password"],
  [/\b(url|website|link)\b/, "url"],
  [/\b(phone|tel|telephone|mobile)\b/, "tel"],
  [/\b(zip|postal|postcode)\b/, "postcode"],
  [/\bjson\b/, "json"],
  [/\bhex\b/, "color"],
  [/\bdate\b/, "date"],
];

/**
 * In lower case, with `unitPrice` and `unit_price` as two words.
 * @param {HTMLInputElement} field
 */
export function labelOf(field) {
  const beside = field.previousElementSibling;
  const label = field.labels?.[0] ?? (beside?.localName === "label" ? beside : null);
  return [label?.textContent, field.ariaLabel, field.placeholder, field.name, field.id]
    .join(" ")
    .replace(/([a-z])([A-Z\d])/g, "$1 $2")
    .replace(/[_-]/g, " ")
    .toLowerCase();
}

export class Samples {
  /** @type {Map<unknown, number>} */
  #dealt = new Map();
  /** @type {string[]} Words given to fields that say nothing of what they hold. */
  guessed = [];

  /** @param {string[]} numeric Words that the page is known to read as numbers. */
  constructor(numeric) {
    this.numeric = numeric;
  }

  /** @param {HTMLInputElement} field */
  next(field) {
    const label = labelOf(field);
    if (["number", "range"].includes(field.type)) return this.#number(field, label);
    let type =
      field.type in BY_TYPE ? field.type : TYPE_BY_LABEL.find(([is]) => is.test(label))?.[1];
    if (type === "date" && /birth|\bdob\b|\bborn\b/.test(label)) type = "birthday";
    if (type) return withinLimits(field, this.#deal(BY_TYPE[type]));
    if (field.localName === "textarea") return fitted(field, this.#deal(PROSE));
    const isNumeric =
      /numeric|decimal/.test(field.inputMode) ||
      /^(e\.g\.,? )?-?[\d.]+$/.test(field.defaultValue || field.placeholder) ||
      [NUMERIC, ...QUANTITIES.map(([is]) => is)].some((is) => is.test(label));
    if (isNumeric) return this.#number(field, label);
    const word = this.#deal(WORDS);
    if (this.numeric.includes(word)) return this.#number(field, label);
    this.guessed.push(word);
    return fitted(field, word);
  }

  /**
   * @param {HTMLInputElement} field
   * @param {string} label
   */
  #number(field, label) {
    let value = this.#deal(QUANTITIES.find(([is]) => is.test(label))?.[1] ?? NUMBERS);
    const low = parseFloat(field.min);
    const high = parseFloat(field.max || (field.type === "range" ? "100" : ""));
    const step = parseFloat(field.step) || 1;
    if (value < low || value > high) {
      value = high > low ? low + (high - low) * 0.6 : value < low ? low + value : high - step;
    } else if (!field.step) {
      return String(value);
    }
    const base = low || 0;
    const steps = Math.round((value - base) / step) || 1;
    const onStep = field.step === "any" ? value : base + steps * step;
    return String(Number((onStep > high ? base : onStep).toFixed(6)));
  }

  /**
   * @template T
   * @param {T[]} kind
   */
  #deal(kind) {
    const count = this.#dealt.get(kind) ?? 0;
    this.#dealt.set(kind, count + 1);
    return kind[count % kind.length];
  }
}

/**
 * Dates and times are written so that they compare as text.
 * @param {HTMLInputElement} field
 * @param {string} value
 */
function withinLimits(field, value) {
  if (field.min && value < field.min) return field.min;
  return field.max && value > field.max ? field.max : value;
}

/**
 * @param {HTMLInputElement} field
 * @param {string} text
 */
function fitted(field, text) {
  return text
    .padEnd(field.minLength, ` ${text}`)
    .slice(0, field.maxLength < 0 ? undefined : field.maxLength);
}
