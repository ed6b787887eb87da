// What the composer offers for the word at the cursor: paths after `@`, and commands after `/`.

/** @import { Option } from "../ui/picker.js" */
import { get } from "../core/api.js";
import { slashCommands } from "../core/registry.js";
import { FileIcon, Icon } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { attach, typed } from "./outbox.js";

const MAX_PATHS = 8;

/** @param {string} before the text up to the cursor */
export const wordToComplete = (before) => before.match(/(?<=^|\s)@\S*$|^\/\w*$/)?.[0] ?? "";

/** @param {string} word @param {number} end where it ends @returns {Promise<Option[]>} */
export async function suggestionsFor(word, end) {
  /** @param {string} text */
  const replace = (text) =>
    (typed.value = `${typed.value.slice(0, end - word.length)}${text} ${typed.value.slice(end)}`);
  if (!word.startsWith("@")) {
    return slashCommands
      .filter(({ name }) => word && `/${name}`.startsWith(word) && `/${name}` !== word)
      .map(({ name, description }) => ({
        label: `/${name}`,
        detail: description,
        run: () => replace(`/${name}`),
      }));
  }
  /** @type {{paths: string[]}} */
  const { paths } = await get("paths", { query: word.slice(1), folders: "1" });
  return paths.slice(0, MAX_PATHS).map((path) => ({
    label: path,
    icon: path.endsWith("/") ? html`<${Icon} name="folder" />` : html`<${FileIcon} path=${path} />`,
    run: () => (replace(path), attach([{ path: path.replace(/\/$/, "") }])),
  }));
}
