// A turn's changes, hunk by hunk. Rejecting one takes it out of the file, and accepting puts it back.

import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { get } from "../core/api.js";
import { remote } from "../core/remote.js";
import { openFile, openPane } from "../editor/tabs.js";
import { attempt } from "../ui/attempt.js";
import { FileIcon } from "../ui/controls.js";
import { Diff } from "../ui/diff.js";
import { Problem } from "../ui/forms.js";
import { html } from "../ui/html.js";
import { changeFiles, conversationRoute, review, turnOf } from "./turns.js";

/**
 * @typedef {{first_line: number, before: string, after: string, added: number, removed: number, verdict: string | null}} Hunk
 * @typedef {{path: string, version: string, created: boolean, removed: boolean, moved_from: string, hunks: Hunk[]}} ChangedFile
 */

const FILES_AT_ONCE = 50; // A command may change thousands.

/** @param {string} text */
const withoutLastBreak = (text) => text.replace(/\n$/, "");

/** @param {{file: ChangedFile, route: string}} props */
function FileChanges({
  file: { path, version, created, removed, moved_from: from, hunks },
  route,
}) {
  /** @param {number[]} numbers @param {string} verdict */
  const judge = (numbers, verdict) => () =>
    attempt(changeFiles(`${route}/judge`, { path, version, hunks: numbers, verdict }));
  const all = [...hunks.keys()];
  return html`<section aria-label="Changes in ${path}">
    <header>
      <${FileIcon} path=${path} /><button class="link truncate" onClick=${() => openFile(path)}>${path}</button>
      ${created && html`<span class="badge good">${from ? `Moved from ${from}` : "New"}</span>`}
      ${removed && html`<span class="badge bad">Deleted</span>`}
      ${
        hunks.length > 1 &&
        html`<button class="quiet" onClick=${judge(all, "accepted")}>Accept all</button><button class="quiet" onClick=${judge(all, "rejected")}>Reject all</button>`
      }
    </header>
    ${!hunks.length && html`<p class="hint">Only its line endings or its encoding changed.</p>`}
    ${hunks.map(
      (hunk, number) => html`<div class="card hunk" role="group" aria-label="Change ${number + 1}">
        <header>
          <span class="good">+${hunk.added}</span><span class="bad">−${hunk.removed}</span>
          ${hunk.verdict && html`<span class="badge ${hunk.verdict === "accepted" ? "good" : "bad"}">${hunk.verdict === "accepted" ? "Accepted" : "Rejected"}</span>`}
          <button class="button small" aria-pressed=${hunk.verdict === "accepted"} onClick=${judge([number], "accepted")}>Accept</button>
          <button class="button small" aria-pressed=${hunk.verdict === "rejected"} onClick=${judge([number], "rejected")}>Reject</button>
        </header>
        <${Diff} path=${path} before=${withoutLastBreak(hunk.before)} after=${withoutLastBreak(hunk.after)} firstLine=${hunk.first_line} />
      </div>`,
    )}
  </section>`;
}

/** @param {{id: number}} props */
const Relocations = ({ id }) =>
  turnOf(id)?.relocations.map(
    ({ path, to, undone }) => html`<header>
      <${FileIcon} path=${path} /><span class="truncate">${path}</span>
      <span class="badge ${undone || to ? "" : "bad"}">${undone ? "Put back" : to ? `Moved to ${to}` : "Deleted"}</span>
    </header>`,
  );

/** @param {number} id */
export function openTurnDiff(id) {
  const route = conversationRoute(`turns/${id}`);
  const files = remote(async () => /** @type {ChangedFile[]} */ ((await get(route)).files));
  const shown = signal(FILES_AT_ONCE);
  function Content() {
    useEffect(() => void files.refresh(), [review.value.value]);
    const all = files.value.value ?? [];
    return html`<div class="review" tabindex="0">
      <${Problem} text=${files.problem.value} />
      <${Relocations} id=${id} />
      ${all.slice(0, shown.value).map((file) => html`<${FileChanges} key=${file.path} file=${file} route=${route} />`)}
      ${all.length > shown.value && html`<div class="actions"><button class="button small" onClick=${() => (shown.value += FILES_AT_ONCE)}>Show more of the ${all.length} files</button></div>`}
    </div>`;
  }
  openPane({ id: "turn", title: "Review", icon: "file-diff", Content });
}
