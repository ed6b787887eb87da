// The first run: what is being built or fetched, and what to do if it fails.
/** @import { EngineStatus, ModelStatus } from "./protocol.js" */
import { size } from "../core/format.js";
import { setup } from "../core/project.js";
import { send } from "../core/socket.js";
import { globalKey, remembered } from "../core/storage.js";
import { Icon, IconButton, ProgressBar, withCode } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { MODEL_STATES } from "./describe.js";
import { Notes, openModelPicker } from "./model-picker.js";

const dismissed = remembered(globalKey("dismissed-notes"), "", sessionStorage);

// Notes start afresh with each attempt, so the same failure twice is told twice.
setup.subscribe((status) => status?.notes.length === 0 && (dismissed.value = ""));

/** @param {{icon: string, tone: string, title: string, progress: number | null, children: unknown}} props */
const Step = ({ icon, tone, title, progress, children }) =>
  html`<div class="step">
    <${Icon} name=${icon} class=${tone} />
    <h3>${title}${progress !== null && html`<span>${Math.round(progress * 100)}%</span>`}</h3>
    ${progress !== null && html`<${ProgressBar} fraction=${progress} label=${title} />`}
    ${children}
  </div>`;

/** @param {{engine: EngineStatus}} props */
function EngineStep({ engine: { state, detail, progress } }) {
  return state === "building"
    ? html`<${Step} icon="wrench" tone="busy" title="Building the engine" progress=${progress}>
        <p>${detail || "llama.cpp is compiled for this computer, once."}</p>
      <//>`
    : html`<${Step} icon="circle-alert" tone="bad" title="The engine is missing" progress=${null}>
        <p class="cure">${withCode(detail)}</p>
      <//>`;
}

/** @param {ModelStatus} model */
function describeDownload({ name, state, download_bytes: bytes, progress }) {
  if (!bytes || state !== "downloading") return name;
  return `${name} · ${progress === null ? "" : `${size(bytes * progress)} of `}${size(bytes)}`;
}

/** @param {{model: ModelStatus}} props */
function ModelStep({ model }) {
  const { state, detail } = model;
  const stuck = state === "none" || state === "failed";
  const [icon, tone] =
    state === "failed"
      ? ["circle-alert", "bad"]
      : [state === "downloading" ? "download" : "cpu", "busy"];
  return html`<${Step} icon=${icon} tone=${tone} title=${MODEL_STATES[state]} progress=${stuck ? null : model.progress}>
    ${model.name && html`<p class="model-name">${describeDownload(model)}</p>`}
    ${detail && html`<p class=${stuck ? "cure" : ""}>${withCode(detail)}</p>`}
    <div class="actions">
      <button class="button small ${stuck ? "primary" : ""}" onClick=${openModelPicker}>
        ${state === "none" ? "Choose a model" : "Use another"}
      </button>
      ${
        (state === "downloading" || state === "converting") &&
        html`<button class="button small" onClick=${() => send({ type: "cancel_download" })}>Cancel</button>`
      }
    </div>
  <//>`;
}

/** With a model ready, the notes say why it is not the one that was asked for. @param {{notes: string[]}} props */
function LastNotes({ notes }) {
  if (notes.length === 0 || notes.join() === dismissed.value) return null;
  return html`<section class="setup settled" aria-label="Set-up">
    <${Notes} notes=${notes} />
    <${IconButton} icon="x" label="Dismiss" onClick=${() => (dismissed.value = notes.join())} />
  </section>`;
}

export function SetupCard() {
  if (!setup.value) return null;
  const { engine, model, notes } = setup.value;
  if (model.state === "ready") return html`<${LastNotes} notes=${notes} />`;
  return html`<section class="setup" aria-label="Set-up">
    ${engine.state !== "ready" && html`<${EngineStep} engine=${engine} />`}
    <${ModelStep} model=${model} />
    <${Notes} notes=${notes} />
    <p class="meanwhile">The editor and the preview already work.</p>
  </section>`;
}
