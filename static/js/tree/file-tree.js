/** @import { Row } from "./folders.js" */
import { computed, signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";
import { baseName, joinPath, parentOf } from "../core/format.js";
import { activeBuffer, activePath, buffers, openFile } from "../editor/tabs.js";
import { GitMark, gitKinds } from "../git/status.js";
import { attempt } from "../ui/attempt.js";
import { FileIcon, Icon, IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { rowStyle, useRowsInSight } from "../ui/in-sight.js";
import { openMenu } from "../ui/menu.js";
import { collapse, expand, reveal, rootEntries, rows } from "./folders.js";
import { folderAt, menuFor, move, newFile, newFolder, remove, rename } from "./operations.js";
import { uploadDropped } from "./uploads.js";

const DRAGGED_PATH = "application/x-webide-path";

const focusedPath = signal("");
const focusedAt = computed(() =>
  Math.max(
    0,
    rows.value.findIndex(({ path }) => path === focusedPath.value),
  ),
);
/** Asks the focused row to take the keys, once it is drawn. */
const wantsFocus = signal(false);
const dropFolder = signal(/** @type {string | null} */ (null));

/** @param {Row} row */
function activate(row) {
  if (row.kind === "file") openFile(row.path);
  else if (row.open) collapse(row.path);
  else expand(row.path);
}

/** Each acts on a row, and may return the one to focus. @type {Record<string, (row: Row, at: number) => unknown>} */
const KEYS = {
  ArrowDown: (_, at) => at + 1,
  ArrowUp: (_, at) => at - 1,
  Home: () => 0,
  End: () => rows.value.length - 1,
  ArrowRight: (row, at) => (row.open ? at + 1 : row.kind === "folder" && expand(row.path)),
  ArrowLeft: (row) =>
    row.open ? collapse(row.path) : rows.value.findIndex(({ path }) => path === parentOf(row.path)),
  Enter: activate,
  " ": activate,
  F2: (row) => rename(row.path),
  Delete: (row, at) => (attempt(remove(row.path)), at ? at - 1 : 1),
};

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  const row = rows.value[focusedAt.value];
  if (event.repeat && event.key === "Delete") return;
  if (!row || !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  const next = KEYS[event.key](row, focusedAt.value);
  if (typeof next === "number" && rows.value[next])
    [focusedPath.value, wantsFocus.value] = [rows.value[next].path, true];
}

/** @param {string} folder @returns the props of a place that takes files and moved rows */
const dropsInto = (folder) => ({
  onDragOver(/** @type {DragEvent} */ event) {
    event.preventDefault();
    event.stopPropagation();
    dropFolder.value = folder;
  },
  onDragLeave: () => (dropFolder.value = null),
  onDrop(/** @type {DragEvent & {dataTransfer: DataTransfer}} */ event) {
    event.preventDefault();
    event.stopPropagation();
    dropFolder.value = null;
    const path = event.dataTransfer.getData(DRAGGED_PATH);
    attempt(
      path
        ? move(path, joinPath(folder, baseName(path)))
        : uploadDropped(event.dataTransfer, folder),
    );
  },
});

/** @param {{row: Row, index: number}} props */
function TreeRow({ row, index }) {
  const isFolder = row.kind === "folder";
  const dirty = buffers.value.find(({ path }) => path === row.path)?.dirty.value;
  const kind = gitKinds.value.get(row.path);
  return html`<div
    role="treeitem"
    class="${row.ignored ? "ignored" : ""} ${dropFolder.value === row.path ? "drop-target" : ""}"
    style=${{ "--level": row.level, ...rowStyle(index) }}
    title=${kind ? `${row.path}: ${kind}` : row.path}
    draggable=${true}
    tabindex=${index === focusedAt.value ? 0 : -1}
    aria-label=${row.name}
    aria-level=${row.level}
    aria-posinset=${row.position}
    aria-setsize=${row.siblings}
    aria-selected=${row.path === activePath.value}
    aria-expanded=${isFolder ? row.open : undefined}
    onFocus=${() => (focusedPath.value = row.path)}
    onClick=${() => activate(row)}
    onContextMenu=${(/** @type {Event} */ event) => openMenu(event, menuFor(row))}
    onDragStart=${(/** @type {DragEvent} */ event) => event.dataTransfer?.setData(DRAGGED_PATH, row.path)}
    ...${dropsInto(folderAt(row))}
  >
    ${isFolder ? html`<${Icon} name=${row.open ? "chevron-down" : "chevron-right"} class="tint-plain" />` : html`<${FileIcon} path=${row.path} />`}
    <span class="truncate">${row.name}</span>
    ${dirty && html`<span class="dot"></span>`}${kind && html`<${GitMark} kind=${kind} />`}
  </div>`;
}

function Rows() {
  const { ref, first, end, height } = useRowsInSight(rows.value.length);
  useLayoutEffect(() => {
    if (wantsFocus.value)
      /** @type {HTMLElement | null | undefined} */ (
        ref.current?.querySelector("[tabindex='0']")
      )?.focus();
    wantsFocus.value = false;
  }, [wantsFocus.value]);
  // The focused row is drawn wherever it is, or the keys would be lost with it.
  const drawn = new Set([
    ...Array.from({ length: end - first }, (_, n) => first + n),
    focusedAt.value,
  ]);
  return html`<div class="rows" ref=${ref}>
    <div role="tree" aria-label="Project files" style=${{ height }} onKeyDown=${onKeyDown}>
      ${[...drawn].sort((a, b) => a - b).map((at) => html`<${TreeRow} key=${rows.value[at].path} row=${rows.value[at]} index=${at} />`)}
    </div>
  </div>`;
}

export function FileTree() {
  const here = () => folderAt(rows.value.find(({ path }) => path === focusedPath.value));
  /** @param {Event} event */
  const showMenu = (event) => openMenu(event, menuFor());
  return html`<nav class="side-view ${dropFolder.value === "" ? "drop-target" : ""}" aria-label="Files" onContextMenu=${showMenu} ...${dropsInto("")}>
    <header class="panel-header">
      <h2>Files</h2>
      <${IconButton} icon="file-plus" label="New file" onClick=${() => newFile(here())} />
      <${IconButton} icon="folder-plus" label="New folder" onClick=${() => newFolder(here())} />
      <${IconButton} icon="chevrons-down-up" label="Collapse folders" onClick=${() => collapse("")} />
      <${IconButton} icon="ellipsis" label="More for the project" aria-haspopup="menu" onClick=${showMenu} />
    </header>
    ${rootEntries.value?.length === 0 && html`<p class="hint">No files yet. Ask the agent for one, add your own, or drop some here.</p>`}
    ${rows.value.length > 0 && html`<${Rows} />`}
  </nav>`;
}

// Only once the file is on disk: a draft's folder may not exist yet.
computed(() => (activeBuffer.value?.base.value.hash ? activePath.value : null)).subscribe((path) =>
  reveal(path ?? ""),
);
