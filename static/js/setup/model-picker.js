/** @import { ModelChoice } from "./protocol.js" */
import { useSignal } from "@preact/signals";
import { size } from "../core/format.js";
import { setup } from "../core/project.js";
import { send } from "../core/socket.js";
import { Icon, withCode } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { html } from "../ui/html.js";
import { describeSetup } from "./describe.js";

export function openModelPicker() {
  openDialog("Choose a model", (close) => html`<${ModelPicker} close=${close} />`);
}

export function ModelButton() {
  if (!setup.value) return null;
  const { tone, text } = describeSetup(setup.value);
  return html`<button class="model-button" title="${text}. Click to choose a model." onClick=${openModelPicker}>
    <span class="dot ${tone}"></span>
    <span class="truncate">${setup.value.model.name || "No model"}</span>
    <${Icon} name="chevron-down" />
  </button>`;
}

/** @param {{notes: string[]}} props */
export const Notes = ({ notes }) =>
  notes.length > 0 &&
  html`<ul class="findings notes">
    ${notes.map((note) => html`<li><${Icon} name="info" /><span>${withCode(note)}</span></li>`)}
  </ul>`;

/** @param {{choice: ModelChoice, onClick: () => void}} props */
function Choice({ choice, onClick }) {
  const model = setup.value?.model;
  const inUse = model?.name === choice.name && model.state === "ready";
  return html`<button class="choice" aria-current=${inUse} onClick=${onClick}>
    <strong>${choice.name}</strong>
    ${inUse && html`<span class="badge busy">In use</span>`}
    <span class="badge ${choice.fits ? "good" : "warn"}">${choice.fits ? "Fits" : "Needs more memory"}</span>
    <small>${choice.installed ? "Installed" : `${size(choice.download_bytes)} download`}</small>
    <span class="description">${choice.description}</span>
  </button>`;
}

/** @param {{close: () => void}} props */
function ModelPicker({ close }) {
  const path = useSignal("");
  /** @param {string} model */
  const choose = (model) => send({ type: "choose_model", model }) && close();
  /** @param {Event} event */
  function onSubmit(event) {
    event.preventDefault();
    if (path.value.trim()) choose(path.value.trim());
  }

  return html`<div class="model-picker">
    <p>Every model runs on this computer. Once it is here, nothing needs the network.</p>
    <div class="choices">
      ${setup.value?.choices.map((choice) => html`<${Choice} choice=${choice} onClick=${() => choose(choice.name)} />`)}
    </div>
    <${Notes} notes=${setup.value?.notes ?? []} />
    <form onSubmit=${onSubmit}>
      <label class="field">
        Or the path of a GGUF file
        <input
          required
          spellcheck=${false}
          placeholder="models/my-model.gguf"
          onInput=${(/** @type {{currentTarget: HTMLInputElement}} */ event) => (path.value = event.currentTarget.value)}
        />
      </label>
      <button class="button">Use this file</button>
    </form>
  </div>`;
}
