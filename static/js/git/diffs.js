// One file's changes: staged, unstaged, or in a commit.
/** @import { Change } from "./status.js" */
import { useEffect, useMemo } from "preact/hooks";
import { get } from "../core/api.js";
import { baseName } from "../core/format.js";
import { remote } from "../core/remote.js";
import { openPane } from "../editor/tabs.js";
import { Diff } from "../ui/diff.js";
import { html } from "../ui/html.js";
import { git } from "./status.js";

/** @param {{path: string, staged?: boolean, commit?: string}} props */
export function GitDiff({ path, staged = false, commit = "" }) {
  const texts = useMemo(
    () => remote(() => get("git/diff", { path, staged: String(staged), commit })),
    [path, staged, commit],
  );
  // The status is read again after every change to a file or the index. A commit never changes.
  useEffect(() => void texts.refresh(), [texts, commit || git.value.value]);
  const { before, after } = texts.value.value ?? {};
  if (before !== after) return html`<${Diff} ...${{ path, before, after }} />`;
  const reason = texts.value.value ? "The text is unchanged." : texts.problem.value;
  return html`<div class="placeholder"><p role="status">${reason}</p></div>`;
}

/** @param {Change} change */
export const showDiff = ({ path, staged }) =>
  openPane({
    id: "git-diff",
    title: `${baseName(path)} (${staged ? "staged" : "changes"})`,
    icon: "file-diff",
    Content: () => html`<${GitDiff} ...${{ path, staged }} />`,
  });
