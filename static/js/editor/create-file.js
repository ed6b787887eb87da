// Asks for a path and writes a file there. An existing file is replaced only on a second, explicit yes.
import { useSignal } from "@preact/signals";
import { hasStatus, readFile, writeFile } from "../core/api.js";
import { messageOf } from "../core/format.js";
import { openDialog } from "../ui/dialog.js";
import { html } from "../ui/html.js";
import { openFile } from "./tabs.js";

/** @param {{title: string, suggestion?: string, text?: string}} options */
export function askToCreateFile({ title, suggestion = "", text = "" }) {
  openDialog(title, (close) => html`<${PathForm} ...${{ suggestion, text, close }} />`);
}

/** @param {{suggestion: string, text: string, close: () => void}} props */
function PathForm({ suggestion, text, close }) {
  const path = useSignal(suggestion);
  const problem = useSignal("");
  const existing = useSignal(/** @type {string | null} */ (null));

  /** @param {string | null} base */
  async function write(base) {
    const target = path.value.trim();
    try {
      const change = await writeFile(target, text, base);
      close();
      openFile(change.path);
    } catch (error) {
      const found = hasStatus(error, 409) && (await readFile(target).catch(() => null));
      existing.value = found && text ? found.hash : null;
      problem.value = found ? `${target} already exists.` : messageOf(error);
    }
  }

  /** @param {{currentTarget: HTMLInputElement}} event */
  function onInput({ currentTarget }) {
    path.value = currentTarget.value;
    problem.value = "";
    existing.value = null;
  }

  return html`<form onSubmit=${(/** @type {Event} */ event) => (event.preventDefault(), write(null))}>
    <label class="field">
      Path in the project
      <input autofocus required spellcheck=${false} placeholder="folder/name.html" value=${path.value} onInput=${onInput} />
    </label>
    ${problem.value && html`<p class="bad" role="alert">${problem.value}</p>`}
    <footer>
      ${
        existing.value &&
        html`<button type="button" class="button danger" onClick=${() => write(existing.value)}>Replace it</button>`
      }
      <button type="button" class="button" onClick=${close}>Cancel</button>
      <button class="button primary">${text ? "Save" : "Create"}</button>
    </footer>
  </form>`;
}
