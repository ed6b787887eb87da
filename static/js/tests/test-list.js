// Every test by file: those that were found by reading, and those that only a run revealed.
/** @import { Found, Result } from "./running.js" */
import { computed, signal } from "@preact/signals";
import { openFile } from "../editor/tabs.js";
import { attempt } from "../ui/attempt.js";
import { Icon, IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { found, isRunning, nameOf, results, runTests } from "./running.js";

/** @typedef {Found & Partial<Result>} Test */

const MOST_SHOWN_OPEN = 40;
/** A file has the first of these that any of its tests has. */
const LOOKS = {
  failed: ["circle-x", "bad", "failed"],
  unavailable: ["triangle-alert", "warn", "could not be run here"],
  waiting: ["circle", "tint-plain", "not run"],
  passed: ["circle-check", "good", "passed"],
  skipped: ["ban", "tint-plain", "skipped"],
};

const toggled = signal(/** @type {Record<string, boolean>} */ ({}));

export const tests = computed(() => {
  /** @type {Map<string, Test>} */
  const all = new Map(found.value.value?.map((test) => [test.id, test]));
  const lines = new Map(found.value.value?.map(({ id, line }) => [id, line]));
  const ids = new Set(results.value.map(({ id }) => id));
  for (const result of results.value) {
    const withoutCase = result.id.replace(/(::[^[]*)\[.*\]$/, "$1");
    for (const stand of [withoutCase, result.file]) if (!ids.has(stand)) all.delete(stand);
    all.set(result.id, { ...result, line: lines.get(result.id) ?? lines.get(withoutCase) ?? 1 });
  }
  return [...all.values()];
});

/** @param {{tests: Test[]}} props */
function Status({ tests }) {
  const present = new Set(tests.map(({ status }) => status ?? "waiting"));
  const [, [icon, tint, words]] = Object.entries(LOOKS).filter(([status]) =>
    present.has(/** @type {keyof LOOKS} */ (status)),
  )[0];
  return html`<span class="icon icon-${icon} ${tint}" role="img" aria-label=${words} title=${words}></span>`;
}

/** Not `disabled`, which would drop the focus. @param {{id: string, name: string}} props */
const RunButton = ({ id, name }) =>
  html`<${IconButton} icon="play" label="Run ${name}" aria-disabled=${isRunning.value}
    onClick=${() => isRunning.value || attempt(runTests([id]))} />`;

/** @param {{test: Test}} props */
const TestRow = ({ test }) =>
  html`<li class="item-row">
    <button title=${test.status === "skipped" ? test.message : test.id} onClick=${() => openFile(test.file, test.at?.line ?? test.line)}>
      <${Status} tests=${[test]} /><span class="truncate">${nameOf(test)}</span>
    </button>
    <${RunButton} id=${test.id} name=${nameOf(test)} />
  </li>`;

/** @param {{file: string, own: Test[]}} props */
function FileRows({ file, own }) {
  const hasFailure = own.some(({ status }) => status === "failed");
  const open = toggled.value[file] ?? (hasFailure || tests.value.length <= MOST_SHOWN_OPEN);
  return html`<li>
    <div class="item-row">
      <button title=${file} aria-expanded=${open} onClick=${() => (toggled.value = { ...toggled.value, [file]: !open })}>
        <${Icon} name=${open ? "chevron-down" : "chevron-right"} />
        <${Status} tests=${own} /><strong class="truncate">${file}</strong>
      </button>
      <${RunButton} id=${file} name=${file} />
    </div>
    ${open && html`<ul class="items">${own.map((test) => html`<${TestRow} key=${test.id} test=${test} />`)}</ul>`}
  </li>`;
}

/** Up and Down move between rows, in the same column. @param {KeyboardEvent} event */
function onKeyDown(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const button = /** @type {HTMLElement} */ (event.target);
  if (!step) return;
  event.preventDefault();
  const column = `.item-row > :${button.previousElementSibling ? "last" : "first"}-child`;
  const buttons = [.../** @type {Element} */ (event.currentTarget).querySelectorAll(column)];
  /** @type {HTMLElement | undefined} */ (buttons[buttons.indexOf(button) + step])?.focus();
}

export function TestList() {
  /** @type {Map<string, Test[]>} */
  const files = new Map();
  for (const test of tests.value.toSorted(
    (a, b) => a.file.localeCompare(b.file) || a.line - b.line,
  ))
    if (!files.get(test.file)?.push(test)) files.set(test.file, [test]);
  return html`<ul class="items test-list" aria-label="All tests" onKeyDown=${onKeyDown}>
    ${[...files].map(([file, own]) => html`<${FileRows} key=${file} ...${{ file, own }} />`)}
  </ul>`;
}
