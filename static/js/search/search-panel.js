/** @import { FileMatches, Match } from "./searching.js" */
import { useLayoutEffect } from "preact/hooks";
import { plural } from "../core/format.js";
import { openFile } from "../editor/tabs.js";
import { attempt } from "../ui/attempt.js";
import { FileIcon, IconButton } from "../ui/controls.js";
import { Problem, bound } from "../ui/forms.js";
import { html } from "../ui/html.js";
import { rowStyle, useRowsInSight } from "../ui/in-sight.js";
import {
  fields,
  leaveReplaced,
  replaceIn,
  replacements,
  results,
  switches,
  undoFailures,
  undoReplace,
} from "./searching.js";

const SWITCHES = /** @type {const} */ ([
  ["match_case", "case-sensitive", "Match case"],
  ["whole_word", "whole-word", "Whole words"],
  ["regex", "regex", "Regular expression"],
]);

export const focusSearch = () =>
  /** @type {HTMLInputElement | null} */ (document.getElementById("search-text"))?.select();

/** @param {{file: FileMatches, match?: Match, index: number}} props */
function ResultRow({ file, match, index }) {
  const replace = () => attempt(replaceIn([match ? { ...file, matches: [match] } : file]));
  const shown = match
    ? html`<span class="truncate match">${match.before.trimStart()}<mark>${match.text}</mark>${match.replacement && html`<ins>${match.replacement}</ins>`}${match.after}</span>`
    : html`<${FileIcon} path=${file.path} /><strong class="truncate">${file.path}</strong><span class="badge">${file.matches.length}</span>`;
  return html`<li class="item-row" style=${rowStyle(index)}>
    <button title=${file.path} onClick=${() => openFile(file.path, match ?? file.matches[0])}>${shown}</button>
    <${IconButton} icon="replace" class="tool-button on-hover" label=${match ? `Replace in line ${match.line}` : `Replace in ${file.path}`} onClick=${replace} />
  </li>`;
}

/** @param {{files: FileMatches[]}} props */
function Results({ files }) {
  const rows = files.flatMap((file) => [
    { file },
    ...file.matches.map((match) => ({ file, match })),
  ]);
  const { ref, first, end, height } = useRowsInSight(rows.length);
  return html`<div class="rows" ref=${ref}>
    <ul class="items" aria-label="Results" style=${{ height }}>
      ${rows.slice(first, end).map((row, n) => html`<${ResultRow} key=${first + n} ...${row} index=${first + n} />`)}
    </ul>
  </div>`;
}

/** @param {{label: string, text: import("@preact/signals").Signal<string>, id?: string}} props */
const Input = ({ label, text, id }) =>
  html`<input id=${id} aria-label=${label} placeholder=${label} spellcheck=${false} ...${bound(text)} />`;

function UndoReplace() {
  const failed = undoFailures.value.length > 0;
  return html`<${Problem} text=${undoFailures.value.join(" ")} />
    <button class="button small" onClick=${() => attempt(undoReplace())}>${failed ? "Try the Undo again" : "Undo the last replace"}</button>
    ${failed && html`<button class="button small" onClick=${leaveReplaced}>Leave them as they are</button>`}`;
}

export function SearchPanel() {
  const found = results.value.value;
  const files = found?.files ?? [];
  const count = files.reduce((sum, { matches }) => sum + matches.length, 0);
  useLayoutEffect(() => void (navigator.userActivation.isActive && focusSearch()), []);
  return html`<section class="side-view" aria-label="Search">
    <header class="panel-header">
      <h2>Search</h2>
      ${SWITCHES.map(
        ([name, icon, label]) =>
          html`<${IconButton} ...${{ icon, label }} aria-pressed=${switches[name].value} onClick=${() => (switches[name].value = !switches[name].value)} />`,
      )}
    </header>
    <div class="field side-form">
      <${Input} id="search-text" label="Search the project" text=${fields.text} />
      <div class="item-row">
        <${Input} label="Replace with" text=${fields.replacement} />
        <${IconButton} icon="replace-all" label="Replace all" disabled=${!count} onClick=${() => attempt(replaceIn(files))} />
      </div>
      ${replacements.value.length > 0 && html`<${UndoReplace} />`}
      <details>
        <summary>Which files</summary>
        <${Input} label="Only these, as *.py" text=${fields.include} /><${Input} label="Not these" text=${fields.exclude} />
      </details>
    </div>
    <${Problem} text=${results.problem.value} />
    <p class="hint" role="status">
      ${found && `${plural(count, "result")} in ${plural(files.length, "saved file")}. ${found.limit}`}
      ${Boolean(found?.too_large) && ` ${plural(found?.too_large ?? 0, "file")} too large to search.`}
    </p>
    <${Results} files=${files} />
  </section>`;
}
