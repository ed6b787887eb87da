/** @import { Change, Status } from "./status.js" */
import { signal } from "@preact/signals";
import { get, hasStatus, post } from "../core/api.js";
import { messageOf, plural } from "../core/format.js";
import { projectKey, remembered } from "../core/storage.js";
import { requireTrust, restricted } from "../core/trust.js";
import { buffers, requireSaved } from "../editor/tabs.js";
import { attempt } from "../ui/attempt.js";
import { Icon, IconButton } from "../ui/controls.js";
import { Problem, askToConfirm, bound } from "../ui/forms.js";
import { html } from "../ui/html.js";
import { fuzzy, openPicker } from "../ui/picker.js";
import { announce } from "../ui/toasts.js";
import { showDiff } from "./diffs.js";
import { showHistory } from "./history.js";
import { Exchange } from "./remotes.js";
import { GitMark, git } from "./status.js";

const MAX_LISTED = 500;

const message = remembered(projectKey("commit-message"), "");
const suggesting = signal(false);

/** Saves the tabs that a change is about, and leaves the others. @param {string[] | null} paths null for all */
async function save(paths) {
  if (!paths) return requireSaved();
  for (const buffer of buffers.value.filter(({ path }) => paths.includes(path))) {
    if (buffer.dirty.value && !(await buffer.save()))
      throw new Error(`${buffer.path} could not be saved.`);
  }
}

/**
 * @param {string} name @param {unknown} body @param {string[] | null} reads the files that it takes from the disk
 * @returns whether it was made, which it is not in a folder that stays restricted
 */
async function change(name, body, reads) {
  if (!(await requireTrust())) return false;
  await save(reads);
  await post(`git/${name}`, body).finally(git.refresh);
  return true;
}

export async function chooseBranch() {
  /** @type {{branches: {name: string, current: boolean, remote: boolean}[]}} */
  const { branches } = await get("git/branches");
  /** @param {string} name @param {boolean} create */
  const to = (name, create) => () =>
    attempt(change("switch", { name, create }, create ? [] : null));
  const known = fuzzy(
    branches.map(({ name, current, remote }) => ({
      label: name,
      detail: current ? "current" : remote ? "remote" : "",
      run: to(name, false),
    })),
  );
  openPicker("Switch branch, or name a new one", async (query) => {
    const isNew = query.trim() && !branches.some(({ name }) => name === query.trim());
    return [
      ...(await known(query)),
      ...(isNew ? [{ label: `Create ${query.trim()}`, run: to(query.trim(), true) }] : []),
    ];
  });
}

/** @param {string} path */
const discard = (path) =>
  askToConfirm({
    title: "Discard these changes?",
    message: `${path} goes back to what git has. The file as it is now is kept in Deleted items.`,
    action: "Discard",
    submit: () => change("discard", { paths: [path] }, [path]),
  });

/** @param {boolean} all */
async function suggest(all) {
  if (all && !(await change("stage", { paths: null }, null))) return;
  const before = message.value;
  suggesting.value = true;
  const answer = await attempt(post("git/suggest"));
  suggesting.value = false;
  if (answer && message.value === before)
    message.value = [before.trim(), answer.message].filter(Boolean).join("\n");
}

/** @param {boolean} all */
async function commit(all) {
  if (all && !(await change("stage", { paths: null }, null))) return;
  await commitStaged(false).catch((error) => {
    if (!hasStatus(error, 409)) throw error;
    askToConfirm({
      title: "Commit conflict markers?",
      message: messageOf(error),
      action: "Commit anyway",
      submit: () => commitStaged(true),
    });
  });
}

/** @param {boolean} withMarkers */
async function commitStaged(withMarkers) {
  if (!(await change("commit", { message: message.value, with_markers: withMarkers }, []))) return;
  message.value = "";
  announce("Committed.");
}

/** @param {{changes: Change[], staged: boolean}} props */
function Group({ changes, staged }) {
  const [title, verb, icon] = staged
    ? ["Staged", "Unstage", "minus"]
    : ["Changes", "Stage", "plus"];
  /** @param {string[] | null} paths */
  const toggle = (paths) => () =>
    attempt(change(verb.toLowerCase(), { paths }, staged ? [] : paths));
  if (!changes.length) return null;
  return html`<div class="item-row"><h3>${title}</h3><${IconButton} icon=${icon} label="${verb} all" onClick=${toggle(null)} /></div>
    <ul class="items" aria-label=${title}>
      ${changes.slice(0, MAX_LISTED).map(
        (each) => html`<li class="item-row" key=${each.path}>
          <button title=${each.path} onClick=${() => showDiff(each)}><span class="truncate">${each.path}</span></button>
          ${!staged && html`<${IconButton} icon="undo-2" class="tool-button on-hover" label="Discard ${each.path}" onClick=${() => discard(each.path)} />`}
          <${IconButton} icon=${icon} class="tool-button on-hover" label="${verb} ${each.path}" onClick=${toggle([each.path])} />
          <${GitMark} kind=${each.kind} />
        </li>`,
      )}
    </ul>`;
}

/** @param {Status} props */
function Repository({ branch, upstream, ahead, behind, changes, total, staged_outside: outside }) {
  const staged = changes.filter((each) => each.staged);
  const hasConflict = changes.some((each) => each.kind === "conflicted");
  const all = total > 0 && !staged.length && !outside && !hasConflict;
  return html`<div class="field side-form">
      <button class="quiet branch" aria-label="Branch: ${branch}" onClick=${() => attempt(chooseBranch())}>
        <${Icon} name="git-branch" /><span class="truncate">${branch}</span>
      </button>
      <${Exchange} ...${{ upstream, ahead, behind }} />
      <textarea aria-label="Commit message" placeholder="Commit message" rows="3" ...${bound(message)}></textarea>
      <div class="actions">
        <button class="button small primary" disabled=${!message.value.trim()} onClick=${() => attempt(commit(all))}>${all ? "Commit all" : "Commit"}</button>
        <button class="button small" disabled=${!(all || staged.length) || suggesting.value} onClick=${() => attempt(suggest(all))}><${Icon} name="sparkles" />${suggesting.value ? "Writing…" : "Suggest"}</button>
      </div>
    </div>
    ${outside > 0 && html`<p class="hint">${plural(outside, "staged change")} outside this folder. Commit from a terminal, or unstage there.</p>`}
    ${total === 0 && html`<p class="hint">Nothing has changed.</p>`}
    <div class="rows">
      <${Group} changes=${staged} staged /><${Group} changes=${changes.filter((each) => !each.staged)} />
      ${total > MAX_LISTED && html`<p class="hint">${plural(total, "change")} in all. Only the first are listed.</p>`}
    </div>`;
}

export function GitPanel() {
  const status = git.value.value;
  return html`<section class="side-view" aria-label="Git">
    <header class="panel-header">
      <h2>Git</h2>
      ${status?.state === "ready" && html`<${IconButton} icon="clock" label="History" onClick=${() => showHistory()} />`}
      <${IconButton} icon="rotate-cw" label="Refresh" onClick=${git.refresh} />
    </header>
    <${Problem} text=${git.problem.value} />
    ${restricted.value && status?.state === "ready" && html`<p class="hint">This folder is restricted, so git only reads. A change asks for your trust first.</p>`}
    ${status?.state === "ready" ? html`<${Repository} ...${status} />` : html`<p class="hint">${status?.message}</p>`}
    ${
      status?.state === "no_repository" &&
      html`<div class="side-form"><button class="button small" onClick=${() => attempt(change("init", {}, []))}>Start a repository</button></div>`
    }
  </section>`;
}
