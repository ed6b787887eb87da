// What a tab has to say above its text.
/** @import { Buffer } from "./buffer.js" */
import { countLines, plural } from "../core/format.js";
import { Icon } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { firstLine } from "./clashes.js";

/** @param {{buffer: Buffer}} props */
function ConflictBanner({ buffer }) {
  const [next, ...others] = buffer.clashes.value;
  const line = firstLine(buffer.view.state.doc, next).number;
  return html`<div class="banner warning conflict" role="alert">
    <${Icon} name="triangle-alert" />
    <p>
      <strong>Changed on disk while you edited.</strong><br />
      <button class="link" onClick=${() => buffer.showClash()}>Line ${line}</button> is shown as it is${" "}
      <mark class="theirs">on disk</mark> and as <mark class="mine">yours</mark>.
      ${others.length > 0 && ` Then ${plural(others.length, "more place")}.`}
    </p>
    <div class="actions">
      <button class="button small" onClick=${() => buffer.decide("disk")}>Use the disk's</button>
      <button class="button small" onClick=${() => buffer.decide("both")}>Keep both</button>
      <button class="button small primary" onClick=${() => buffer.decide("mine")}>Keep mine</button>
    </div>
  </div>`;
}

/** @param {{buffer: Buffer}} props */
function DraftBanner({ buffer }) {
  const draft = buffer.draft.value;
  if (!draft) return null;
  const shown = buffer.showsDraft.value;
  const hasOwnText = buffer.base.value.hash !== null || buffer.dirty.value;
  return html`<div class="banner ${draft.growing ? "accent" : ""}">
    <${Icon} name="sparkles" />
    <p>
      <strong>${draft.growing ? "The agent is writing this file" : "Unfinished draft, not on disk"}</strong>
      ${` · ${plural(countLines(draft.text), "line")}`}
      ${buffer.dirty.value && " · your unsaved text is kept"}
    </p>
    ${
      (hasOwnText || !shown) &&
      html`<button class="button small" onClick=${() => (buffer.showsDraft.value = !shown)}>
        ${shown ? "Back to the file" : "Show the draft"}
      </button>`
    }
  </div>`;
}

/** @param {{buffer: Buffer}} props */
export function Banners({ buffer }) {
  if (!buffer.loaded.value) return html`<${DraftBanner} buffer=${buffer} />`;
  const missing = buffer.base.value.hash === null && !buffer.draft.value;
  return html`
    ${
      buffer.error.value &&
      html`<div class="banner failure" role="alert">
        <${Icon} name="circle-alert" />
        <p>${buffer.error.value}</p>
      </div>`
    }
    ${
      buffer.style.problem.value &&
      html`<div class="banner warning"><${Icon} name="triangle-alert" /><p>${buffer.style.problem.value}</p></div>`
    }
    ${buffer.conflict.value && html`<${ConflictBanner} buffer=${buffer} />`}
    ${
      missing &&
      html`<div class="banner">
        <${Icon} name="info" />
        <p>This file is not on disk. Saving creates it.</p>
        <button class="button small" onClick=${() => buffer.save()}>Save</button>
      </div>`
    }
    <${DraftBanner} buffer=${buffer} />
  `;
}
