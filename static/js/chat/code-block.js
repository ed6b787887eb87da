import { useSignal } from "@preact/signals";
import { messageOf } from "../core/format.js";
import { askToCreateFile } from "../editor/create-file.js";
import { CodeLines } from "../ui/code-lines.js";
import { Icon } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { languageNamed } from "../ui/languages.js";
import { toast } from "../ui/toasts.js";

const COPIED_MS = 1_500;

/** A fenced block of a reply. @param {{text: string, name: string, growing: boolean}} props */
export function CodeBlock({ text, name, growing }) {
  const copied = useSignal(false);
  const language = languageNamed(name);

  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      copied.value = true;
      setTimeout(() => (copied.value = false), COPIED_MS);
    } catch (error) {
      toast(`Could not copy: ${messageOf(error)}`);
    }
  }

  function save() {
    const extension = language?.name === "Python" ? "py" : (language?.extensions[0] ?? "txt");
    const suggestion = extension === "html" ? "index.html" : `snippet.${extension}`;
    askToCreateFile({ title: "Save this code", suggestion, text });
  }

  return html`<div class="card code-block">
    <header>
      <span class="truncate">${language?.name ?? name}</span>
      <button class="quiet" onClick=${copy}>
        <${Icon} name=${copied.value ? "check" : "copy"} />${copied.value ? "Copied" : "Copy"}
      </button>
      <button class="quiet" onClick=${save}><${Icon} name="save" />Save</button>
    </header>
    <pre tabindex="0"><${CodeLines} text=${growing ? text.replace(/\n$/, "") : text} language=${growing ? null : language} /></pre>
  </div>`;
}
