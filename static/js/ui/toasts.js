import { signal } from "@preact/signals";
import { Icon, IconButton } from "./controls.js";
import { html } from "./html.js";

/** @typedef {{message: string, undo?: () => unknown, good?: boolean}} Toast */

const SHOWN_MS = 8_000;

const shown = signal(/** @type {Toast[]} */ ([]));

/** Tells the user of a failure that has no place of its own. @param {string} message */
export function toast(message) {
  if (!shown.peek().some((other) => other.message === message)) show({ message });
}

/** Tells of something that was done. @param {string} message @param {() => unknown} [undo] */
export const announce = (message, undo) => show({ message, undo, good: true });

/** @param {Toast} added */
function show(added) {
  shown.value = [...shown.peek(), added];
  setTimeout(() => dismiss(added), SHOWN_MS);
}

/** @param {Toast} gone */
function dismiss(gone) {
  shown.value = shown.value.filter((other) => other !== gone);
}

export const Toasts = () =>
  html`<div class="toasts">
    ${shown.value.map(
      (each) => html`<div class="toast" role=${each.good ? "status" : "alert"} key=${each}>
        <${Icon} name=${each.good ? "circle-check" : "circle-alert"} class=${each.good ? "good" : "bad"} />
        <p>${each.message}</p>
        ${each.undo && html`<button class="button small" onClick=${() => (dismiss(each), each.undo?.())}>Undo</button>`}
        <${IconButton} icon="x" label="Dismiss" onClick=${() => dismiss(each)} />
      </div>`,
    )}
  </div>`;
