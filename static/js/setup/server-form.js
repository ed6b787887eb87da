import { signal } from "@preact/signals";
import { post } from "../core/api.js";
import { setup } from "../core/project.js";
import { attempt } from "../ui/attempt.js";
import { openDialog } from "../ui/dialog.js";
import { DialogForm, Field } from "../ui/forms.js";
import { html } from "../ui/html.js";
import { fuzzy, openPicker } from "../ui/picker.js";

export function askForServer() {
  const url = signal(setup.value?.model.server ?? "");
  const key = signal("");
  async function submit() {
    const server = { url: url.value.trim(), key: key.value.trim() };
    /** @type {{kind: string, models: string[]}} */
    const { kind, models } = await post("models/server/list", server);
    /** @param {string} model */
    const use = (model) => attempt(post("models/server/use", { ...server, model }));
    if (!models.length) throw new Error(`This ${kind} has no models.`);
    if (models.length === 1) await use(models[0]);
    else
      openPicker(
        `Models of ${kind}`,
        fuzzy(models.map((label) => ({ label, run: () => use(label) }))),
      );
  }
  openDialog(
    "Use a server",
    (close) => html`<${DialogForm} action="Connect" ...${{ submit, close }}>
      <p>llama-server, vLLM, Ollama or LM Studio. Your prompts, and the files in them, go to it.</p>
      <${Field} label="Address" text=${url} placeholder="http://localhost:8080" autofocus required />
      <${Field} label="Key, if it wants one" text=${key} type="password" />
    <//>`,
  );
}
