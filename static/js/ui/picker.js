// A list that narrows as the user types: the palette, quick open, symbols, branches and mentions.

import { useSignal } from "@preact/signals";
import fuzzysort from "fuzzysort";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { remote } from "../core/remote.js";
import { openDialog } from "./dialog.js";
import { Problem, bound } from "./forms.js";
import { html } from "./html.js";

/** @typedef {{label: string, detail?: string, icon?: unknown, run: () => unknown}} Option */
/** @typedef {(query: string) => Option[] | Promise<Option[]>} Source */

const MAX_SHOWN = 100;

/** @param {Option[]} options @returns {Source} */
export const fuzzy = (options) => (query) =>
  query
    ? fuzzysort
        .go(query, options, { key: "label", threshold: 0, limit: MAX_SHOWN })
        .map(({ obj }) => obj)
    : options.slice(0, MAX_SHOWN);

/**
 * The state and keys of a text field that has options.
 * @param {string} id of the list @param {string} query @param {Source} source @param {(option: Option) => void} choose
 */
export function useOptions(id, query, source, choose) {
  const asked = useRef({ query, source });
  asked.current = { query, source };
  const found = useMemo(
    () =>
      remote(async () => ({
        query: asked.current.query,
        options: await asked.current.source(asked.current.query),
      })),
    [],
  );
  const at = useSignal(0);
  useEffect(() => void ((at.value = 0), found.refresh()), [query]);
  useEffect(
    () => document.getElementById(`${id}-${at.value}`)?.scrollIntoView({ block: "nearest" }),
    [at.value],
  );
  const options = found.value.value?.options ?? [];

  /** @param {KeyboardEvent} event */
  async function onKeyDown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (step) return void (at.value = (at.value + step + options.length) % (options.length || 1));
    // Enter may come before the answer to the last key.
    const current = found.value.value?.query === query ? options : await source(query);
    if (current[at.value]) choose(current[at.value]);
  }
  const list = html`<ul id=${id} class="options" role="listbox" aria-label="Matches" tabindex="-1" hidden=${!options.length}>
    ${options.map(
      (
        option,
        index,
      ) => html`<li id="${id}-${index}" role="option" aria-selected=${index === at.value}
        onMouseDown=${(/** @type {Event} */ event) => event.preventDefault()} onClick=${() => choose(option)}>
        ${option.icon}<span class="truncate">${option.label}</span><small class="truncate">${option.detail}</small>
      </li>`,
    )}
  </ul>`;
  const active = options.length ? `${id}-${at.value}` : undefined;
  return {
    list,
    onKeyDown,
    active,
    isEmpty: found.value.value?.options.length === 0,
    problem: found.problem.value,
  };
}

/** @param {{title: string, initial: string, source: Source, close: () => void}} props */
function Picker({ title, initial, source, close }) {
  const query = useSignal(initial);
  const { list, onKeyDown, active, isEmpty, problem } = useOptions(
    "picker",
    query.value,
    source,
    (option) => (close(), option.run()),
  );
  return html`<div class="picker field">
    <input autofocus role="combobox" aria-label=${title} aria-controls="picker" aria-expanded=${Boolean(active)}
      aria-activedescendant=${active} spellcheck=${false} ...${bound(query)} onKeyDown=${onKeyDown} />
    ${list}${isEmpty && html`<p class="hint">Nothing matches.</p>`}<${Problem} text=${problem} />
  </div>`;
}

/** @param {string} title @param {Source} source */
export function openPicker(title, source, initial = "") {
  /** @type {HTMLDialogElement | null} */ (
    document.querySelector("dialog[open]:has(.picker)")
  )?.close();
  openDialog(title, (close) => html`<${Picker} ...${{ title, initial, source, close }} />`);
}
