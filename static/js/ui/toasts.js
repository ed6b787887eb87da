import { signal } from "@preact/signals";
import { Icon, IconButton } from "./controls.js";
import { html } from "./html.js";

const SHOWN_MS = 8_000;
const messages = signal(/** @type {string[]} */ ([]));

/** Tells the user of a failure that has no place of its own. @param {string} message */
export function toast(message) {
  if (messages.peek().includes(message)) return;
  messages.value = [...messages.peek(), message];
  setTimeout(() => dismiss(message), SHOWN_MS);
}

/** @param {string} message */
function dismiss(message) {
  messages.value = messages.value.filter((other) => other !== message);
}

export const Toasts = () =>
  html`<div class="toasts">
    ${messages.value.map(
      (message) => html`<div class="toast" role="alert" key=${message}>
        <${Icon} name="circle-alert" class="bad" />
        <p>${message}</p>
        <${IconButton} icon="x" label="Dismiss" onClick=${() => dismiss(message)} />
      </div>`,
    )}
  </div>`;
