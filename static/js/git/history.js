// The commits of the project or of one file, above what the chosen one changed.
/** @import { Change } from "./status.js" */
import { useSignal } from "@preact/signals";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { get } from "../core/api.js";
import { baseName, plural } from "../core/format.js";
import { remote } from "../core/remote.js";
import { openPane } from "../editor/tabs.js";
import { Problem, bound } from "../ui/forms.js";
import { html } from "../ui/html.js";
import { moveInList } from "../ui/list-keys.js";
import { GitDiff } from "./diffs.js";
import { git } from "./status.js";

/**
 * @typedef {{id: string, author: string, date: string, subject: string, path: string}} Commit
 * @typedef {{message: string, changes: Change[], total: number}} Details
 */

const PAGE = 100;
const MAX_LISTED = 10_000;
const days = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** Git lets a commit hold any date. @param {string} date */
const dayOf = (date) => (Number.isNaN(Date.parse(date)) ? "" : days.format(new Date(date)));

/** @param {{commit: Commit}} props */
function CommitView({ commit }) {
  const details = useMemo(
    () => remote(async () => /** @type {Details} */ (await get(`git/log/${commit.id}`))),
    [],
  );
  useEffect(() => void details.refresh(), []);
  const chosen = useSignal(commit.path);
  if (!details.value.value) return html`<${Problem} text=${details.problem.value} />`;
  const { message, changes, total } = details.value.value;
  const path = chosen.value || changes[0]?.path;
  return html`<div class="commit-details">
      <p class="commit-message" tabindex="0">${message}</p>
      <div class="commit-files">
        <code>${commit.id.slice(0, 8)}</code>
        ${
          path &&
          html`<select aria-label="Changed file" ...${bound(chosen)} value=${path}>
            ${changes.map((each) => html`<option value=${each.path}>${each.path} (${each.kind})</option>`)}
          </select>`
        }
        <span>${total > changes.length && `The first ${changes.length} of `}${plural(total, "file")}</span>
      </div>
    </div>
    ${path && html`<${GitDiff} path=${path} commit=${commit.id} />`}`;
}

/** @param {{path: string}} props */
function History({ path }) {
  const ref = useRef(/** @type {Element | null} */ (null));
  const limit = useSignal(PAGE);
  const chosenId = useSignal("");
  const log = useMemo(
    () => remote(() => get("git/log", { path, limit: String(limit.peek()) })),
    [],
  );
  useEffect(() => void log.refresh(), [limit.value, git.value.value?.head]);
  /** @type {Commit[] | undefined} */
  const commits = log.value.value?.commits;
  const chosen = commits?.find(({ id }) => id === chosenId.value) ?? commits?.[0];
  useEffect(() => {
    if (!document.activeElement?.matches("textarea, input, [role=tab]"))
      ref.current?.querySelector("button")?.focus();
  }, [Boolean(chosen)]);
  if (!commits || !chosen) {
    const none = `${path || "This project"} has no commits yet.`;
    return html`<div class="placeholder"><p role="status">${commits ? none : log.problem.value}</p></div>`;
  }
  const hasMore = commits.length === limit.value && limit.value < MAX_LISTED;
  return html`<div class="commits" ref=${ref}>
      <ul class="items" aria-label="Commits" onKeyDown=${moveInList}>
        ${commits.map((commit) => {
          const choose = () => (chosenId.value = commit.id);
          return html`<li class="item-row" key=${commit.id}>
            <button tabindex=${commit === chosen ? 0 : -1} aria-current=${commit === chosen} onFocus=${choose} onClick=${choose}>
              <span class="truncate">${commit.subject}</span>
              <span class="truncate author">${commit.author}</span>
              <time datetime=${commit.date} title=${commit.date}>${dayOf(commit.date)}</time>
            </button>
          </li>`;
        })}
      </ul>
      ${hasMore && html`<button class="button small" onClick=${() => (limit.value = Math.min(limit.value * 2, MAX_LISTED))}>Show older commits</button>`}
    </div>
    <${CommitView} key=${chosen.id} commit=${chosen} />`;
}

/** @param {string} [path] a file; without one, the project */
export const showHistory = (path = "") =>
  openPane({
    id: "git-history",
    title: path ? `${baseName(path)} (history)` : "History",
    icon: "clock",
    Content: () => html`<${History} path=${path} />`,
  });
