// Choosing the folder that is `/` for the preview and the agent's page checks.
import { useSignal } from "@preact/signals";
import { get, post } from "../core/api.js";
import { messageOf } from "../core/format.js";
import { rootEntries } from "../tree/folders.js";
import { openDialog } from "../ui/dialog.js";
import { html } from "../ui/html.js";
import { toast } from "../ui/toasts.js";

/** @param {{chosen: string | null, close: () => void}} props */
function RootForm({ chosen, close }) {
  const typed = useSignal(chosen === "" ? "." : (chosen ?? ""));
  const fault = useSignal("");
  const folders = (rootEntries.value ?? []).filter(
    ({ kind, path }) => kind === "folder" && !path.startsWith("."),
  );

  /** @param {Event} event */
  function save(event) {
    event.preventDefault();
    const saving = post("preview/root", { root: typed.value.trim() || null });
    saving.then(close, (error) => (fault.value = messageOf(error)));
  }
  return html`<form class="site-root" onSubmit=${save}>
    <p>The preview and the agent's page checks serve this folder as <code>/</code>. Its pages can load nothing outside it.</p>
    <label class="field">
      Folder
      <input autofocus spellcheck=${false} list="site-roots" placeholder="Automatic" value=${typed}
        aria-describedby="site-root-hint" onInput=${(/** @type {any} */ event) => (typed.value = event.target.value)} />
    </label>
    <datalist id="site-roots">${folders.map(({ path }) => html`<option value=${path} />`)}</datalist>
    <p id="site-root-hint">
      Enter <code>.</code> for the project's folder. Left empty, it is a folder such as <code>public</code> or${" "}
      <code>dist</code> that holds the page, or else the project's.
    </p>
    ${fault.value && html`<p role="alert" class="bad">${fault}</p>`}
    <footer><button class="button primary">Save</button></footer>
  </form>`;
}

export const chooseRoot = () =>
  get("preview/root").then(
    ({ root }) =>
      openDialog("Site root", (close) => html`<${RootForm} chosen=${root} close=${close} />`),
    (error) => toast(messageOf(error)),
  );
