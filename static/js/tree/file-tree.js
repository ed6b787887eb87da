/** @import { Row } from "./folders.js" */
import { computed, signal } from "@preact/signals";
import { parentOf } from "../core/format.js";
import { askToCreateFile } from "../editor/create-file.js";
import { activeBuffer, activePath, buffers, openFile } from "../editor/tabs.js";
import { FileIcon, Icon, IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { collapse, expand, reveal, rootEntries, rows } from "./folders.js";

const focusedPath = signal("");

/** @param {Row} row */
function activate(row) {
  if (row.kind === "file") openFile(row.path);
  else if (row.open) collapse(row.path);
  else expand(row.path);
}

/** Acts on a key. @param {string} key @param {number} at @returns {number | null} the row to focus */
function navigate(key, at) {
  const row = rows.value[at];
  switch (key) {
    case "ArrowDown":
      return at + 1;
    case "ArrowUp":
      return at - 1;
    case "Home":
      return 0;
    case "End":
      return rows.value.length - 1;
    case "ArrowRight":
      if (row.kind === "folder") expand(row.path);
      return row.open ? at + 1 : at;
    case "ArrowLeft":
      if (!row.open) return rows.value.findIndex(({ path }) => path === parentOf(row.path));
      collapse(row.path);
      return at;
    case "Enter":
    case " ":
      activate(row);
      return -1;
    default:
      return null;
  }
}

/** @param {KeyboardEvent & {currentTarget: HTMLElement}} event */
function onKeyDown(event) {
  const items = /** @type {HTMLElement[]} */ ([...event.currentTarget.children]);
  const at = items.findIndex((item) => item === event.target);
  const next = at === -1 ? null : navigate(event.key, at);
  if (next === null) return;
  event.preventDefault();
  items[next]?.focus();
}

function newFile() {
  const row = rows.value.find(({ path }) => path === focusedPath.value);
  const folder = row?.kind === "folder" ? row.path : parentOf(row?.path ?? "");
  askToCreateFile({ title: "New file", suggestion: folder && `${folder}/` });
}

/** @param {{row: Row, selected: boolean, tabStop: boolean}} props */
function TreeRow({ row, selected, tabStop }) {
  const isFolder = row.kind === "folder";
  const dirty = buffers.value.find(({ path }) => path === row.path)?.dirty.value;
  return html`<div
    role="treeitem"
    class=${row.ignored ? "ignored" : ""}
    style=${{ "--level": row.level }}
    title=${row.path}
    tabindex=${tabStop ? 0 : -1}
    aria-level=${row.level}
    aria-posinset=${row.position}
    aria-setsize=${row.siblings}
    aria-selected=${selected}
    aria-expanded=${isFolder ? row.open : undefined}
    onFocus=${() => (focusedPath.value = row.path)}
    onClick=${() => activate(row)}
  >
    ${
      isFolder
        ? html`<${Icon} name=${row.open ? "chevron-down" : "chevron-right"} class="tint-plain" />`
        : html`<${FileIcon} path=${row.path} />`
    }
    <span class="truncate">${row.name}</span>
    ${dirty && html`<span class="dot"></span>`}
  </div>`;
}

export function FileTree() {
  const tabStop = rows.value.find(({ path }) => path === focusedPath.value) ?? rows.value[0];
  return html`<nav class="file-tree" aria-label="Files">
    <header class="panel-header">
      <h2>Files</h2>
      <${IconButton} icon="file-plus" label="New file" onClick=${newFile} />
      <${IconButton} icon="chevrons-down-up" label="Collapse folders" onClick=${() => collapse("")} />
    </header>
    ${
      rootEntries.value?.length === 0
        ? html`<p class="hint">No files yet. Ask the agent for one, or add your own.</p>`
        : html`<div role="tree" aria-label="Project files" onKeyDown=${onKeyDown}>
            ${rows.value.map(
              (row) => html`<${TreeRow}
                key=${row.path}
                row=${row}
                selected=${row.path === activePath.value}
                tabStop=${row === tabStop}
              />`,
            )}
          </div>`
    }
  </nav>`;
}

// Only once the file is on disk: a draft's folder may not exist yet.
computed(() => (activeBuffer.value?.base.value.hash ? activePath.value : null)).subscribe((path) =>
  reveal(path ?? ""),
);
