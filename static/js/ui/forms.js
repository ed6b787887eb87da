// Fields, and the small dialogs that ask one thing.

/** @import { Signal } from "@preact/signals" */
/** @import { ComponentChildren } from "preact" */
import { signal, useSignal } from "@preact/signals";
import { messageOf } from "../core/format.js";
import { openDialog } from "./dialog.js";
import { html } from "./html.js";

/** @param {Signal<string>} text @returns the props that tie an input to it */
export const bound = (text) => ({
  value: text.value,
  onInput: (/** @type {{currentTarget: HTMLInputElement}} */ event) =>
    (text.value = event.currentTarget.value),
});

/** @param {{label: string, text: Signal<string>, rows?: number} & Record<string, unknown>} props */
export const Field = ({ label, text, rows, ...rest }) =>
  html`<label class="field">${label}<${rows ? "textarea" : "input"} rows=${rows} spellcheck=${false} ...${bound(text)} ...${rest} /></label>`;

/** @param {{text: string}} props */
export const Problem = ({ text }) => text && html`<p class="bad problem" role="alert">${text}</p>`;

/**
 * Stays up, with the reason and what was typed, when `submit` fails.
 * @param {{action: string, cancel?: string, submit: () => unknown, close: () => void, children: ComponentChildren}} props
 */
export function DialogForm({ action, cancel = "Cancel", submit, close, children }) {
  const problem = useSignal("");
  const waiting = useSignal(false);
  /** @param {Event} event */
  async function onSubmit(event) {
    event.preventDefault();
    waiting.value = true;
    try {
      await submit();
      close();
    } catch (error) {
      problem.value = messageOf(error);
    }
    waiting.value = false;
  }
  return html`<form class="stacked-form" onSubmit=${onSubmit}>
    ${children}
    <${Problem} text=${problem.value} />
    <footer>
      <button type="button" class="button" onClick=${close}>${cancel}</button>
      <button class="button primary" disabled=${waiting.value}>${action}</button>
    </footer>
  </form>`;
}

/** @param {{title: string, label: string, action: string, initial?: string, submit: (text: string) => unknown}} options */
export function askForText({ title, label, action, initial = "", submit }) {
  const text = signal(initial);
  /** @param {{currentTarget: HTMLInputElement}} event */
  const onFocus = ({ currentTarget }) => initial.endsWith("/") || currentTarget.select();
  openDialog(
    title,
    (
      close,
    ) => html`<${DialogForm} ...${{ action, close }} submit=${() => submit(text.value.trim())}>
      <${Field} ...${{ label, text, onFocus }} autofocus required />
    <//>`,
  );
}

/** @param {{title: string, message: string, action: string, submit: () => unknown}} options */
export function askToConfirm({ title, message, action, submit }) {
  openDialog(
    title,
    (close) => html`<${DialogForm} ...${{ action, submit, close }}><p>${message}</p><//>`,
  );
}
