// Quick open. As in VS Code, `>` lists commands, `@` symbols, and `:` takes a line.

/** @import { Option } from "../ui/picker.js" */
import { get, post } from "../core/api.js";
import { baseName, parentOf } from "../core/format.js";
import { jobs } from "../core/project.js";
import { actions } from "../core/registry.js";
import { activeBuffer, buffers, openFile } from "../editor/tabs.js";
import { terminals } from "../terminal/terminals.js";
import { attempt } from "../ui/attempt.js";
import { FileIcon, Icon } from "../ui/controls.js";
import { askToConfirm } from "../ui/forms.js";
import { html } from "../ui/html.js";
import { fuzzy, openPicker } from "../ui/picker.js";
import { keyNames } from "./shortcuts.js";
import { toggleTheme } from "./theme.js";

const commands = () =>
  actions
    .filter(({ when }) => when?.() ?? true)
    .map(({ label, keys, run }) => ({ label, run, detail: keys && keyNames(keys).join("+") }));

/** @returns {Promise<Option[]>} */
async function symbols() {
  const buffer = activeBuffer.value;
  if (!buffer) return [];
  const { path, view } = buffer;
  /** @type {{symbols: {name: string, kind: string, line: number}[]}} */
  const found = await post("editor/symbols", { path, text: view.state.doc.toString() });
  return found.symbols.map(({ name, kind, line }) => ({
    label: name,
    detail: `${kind}, line ${line}`,
    run: () => openFile(path, line),
  }));
}

/** @param {string} query @returns {Promise<Option[]>} */
async function files(query) {
  const [, name, line] = query.match(/^(.*?)(?::(\d*))?$/) ?? [];
  const active = activeBuffer.value?.path;
  /** @type {string[]} */
  const found = name || line === undefined ? (await get("paths", { query: name })).paths : [];
  const open = line === undefined ? buffers.value.map(({ path }) => path) : active ? [active] : [];
  return [...new Set(name ? found : [...open, ...found])].map((path) => ({
    label: baseName(path) + (line ? `:${line}` : ""),
    detail: parentOf(path),
    icon: html`<${FileIcon} path=${path} />`,
    run: () => openFile(path, Number(line) || null),
  }));
}

/** @param {string} [initial] */
export function openPalette(initial) {
  /** @type {Promise<Option[]> | undefined} */
  let outline;
  /** @param {string} query */
  async function source(query) {
    const rest = query.slice(1).trim();
    if (query.startsWith(">")) return fuzzy(commands())(rest);
    return query.startsWith("@") ? fuzzy(await (outline ??= symbols()))(rest) : files(query.trim());
  }
  openPicker("Go to a file, > command or @ symbol", source, initial);
}

/** @param {string} path */
function openFolder(path) {
  const submit = () => post("folders/open", { path }).then(() => location.reload());
  if (!terminals.value?.length && !jobs.value.some(({ running }) => running))
    return attempt(submit());
  askToConfirm({
    title: "Open another folder?",
    message: "This folder's terminals and jobs will end.",
    action: "Open",
    submit,
  });
}

export function chooseFolder() {
  openPicker("Open a folder: type its path", async (typed) => {
    /** @type {{folders: string[]}} */
    const { folders } = await get("folders", { typed });
    return folders.map((path) => ({
      label: path,
      icon: html`<${Icon} name="folder" />`,
      run: () => openFolder(path),
    }));
  });
}

const hasFile = () => Boolean(activeBuffer.value);

actions.push(
  { label: "Go to a file", keys: "Mod-p", run: () => openPalette() },
  { label: "Show all commands", keys: "Mod-Shift-p", run: () => openPalette(">") },
  { label: "Show all commands, also in Firefox", keys: "F1", run: () => openPalette(">") },
  { label: "Go to a symbol", keys: "Mod-Shift-o", run: () => openPalette("@"), when: hasFile },
  { label: "Go to a line", keys: "Mod-g", run: () => openPalette(":"), when: hasFile },
  { label: "Switch between light and dark", run: toggleTheme },
  { label: "Open a folder", keys: "Mod-o", run: chooseFolder },
);
