// The named things in the active file, as it is typed.
/** @import { Text } from "@codemirror/state" */
/** @import { Buffer } from "./buffer.js" */
import { useComputed, useSignal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { post } from "../core/api.js";
import { number } from "../core/format.js";
import { remote } from "../core/remote.js";
import { throttle } from "../core/timing.js";
import { Problem, bound } from "../ui/forms.js";
import { html } from "../ui/html.js";
import { moveInList } from "../ui/list-keys.js";
import { activeBuffer, openFile } from "./tabs.js";

/** @typedef {{name: string, kind: string, line: number, depth: number}} Entry */

const INTERVAL_MS = 1_000;
const MAX_LISTED = 1_000;
const MAX_CHARACTERS = 1_000_000;

/** A thing lies within the last one that is indented less, or that has a higher heading. @param {Entry[]} symbols @param {Text} doc */
function nested(symbols, doc) {
  /** @type {number[]} */
  let around = [];
  return symbols.map((symbol) => {
    const { text } = doc.line(Math.min(symbol.line, doc.lines));
    const level = symbol.kind === "heading" ? Math.max(1, text.search(/[^#]/)) : text.search(/\S/);
    around = [...around.filter((outer) => outer < level), level];
    return { ...symbol, depth: around.length - 1 };
  });
}

/** @param {Buffer} buffer */
async function read({ path, view }) {
  const { doc } = view.state;
  if (doc.length > MAX_CHARACTERS) throw new Error("This file is too large for an outline.");
  return nested((await post("editor/symbols", { path, text: doc.toString() })).symbols, doc);
}

/** @param {Buffer} buffer */
function useEntries(buffer) {
  const entries = useMemo(() => remote(() => read(buffer)), [buffer]);
  useEffect(() => {
    const refreshSoon = throttle(entries.refresh, INTERVAL_MS);
    /** @type {Text | undefined} */
    let seen;
    // The cursor is announced after every change of the text.
    return buffer.cursor.subscribe(() => {
      if (seen !== buffer.view.state.doc) refreshSoon();
      seen = buffer.view.state.doc;
    });
  }, [buffer]);
  return entries;
}

/** @param {{buffer: Buffer}} props */
function Outline({ buffer }) {
  const { value: entries, problem } = useEntries(buffer);
  const filter = useSignal("");
  const current = useComputed(() =>
    entries.value?.findLast(({ line }) => line <= buffer.cursor.value.line),
  ).value;
  const wanted = filter.value.trim().toLowerCase();
  const found = (entries.value ?? []).filter(({ name }) => name.toLowerCase().includes(wanted));
  const listed = found.slice(0, MAX_LISTED);
  const tabStop = listed.find((entry) => entry === current) ?? listed[0];
  return html`<div class="field side-form">
      <input aria-label="Filter the outline" placeholder="Filter" spellcheck=${false} ...${bound(filter)} />
    </div>
    <${Problem} text=${problem.value} />
    ${entries.value && !found.length && html`<p class="hint">${wanted ? "Nothing matches." : "No functions, classes or headings were found in this file."}</p>`}
    <div class="rows">
      <ul class="items outline-list" aria-label="Outline of ${buffer.path}" onKeyDown=${moveInList}>
        ${listed.map(
          (
            entry,
          ) => html`<li class="item-row" style=${{ "--depth": wanted ? 0 : Math.min(entry.depth, 6) }}>
            <button title="${entry.kind} ${entry.name}" tabindex=${entry === tabStop ? 0 : -1} aria-current=${entry === current}
              onClick=${() => openFile(buffer.path, entry.line)}>
              <span class="kind" aria-hidden="true" data-letter=${entry.kind[0]}></span>
              <span class="truncate">${entry.name}</span><small>${entry.line}</small>
            </button>
          </li>`,
        )}
      </ul>
      ${found.length > MAX_LISTED && html`<p class="hint">${number(found.length)} in all. Filter to find the others.</p>`}
    </div>`;
}

export function OutlinePanel() {
  const buffer = activeBuffer.value;
  return html`<section class="side-view" aria-label="Outline">
    <header class="panel-header"><h2>Outline</h2></header>
    ${buffer ? html`<${Outline} key=${buffer.path} buffer=${buffer} />` : html`<p class="hint">Open a file to see its outline.</p>`}
  </section>`;
}
