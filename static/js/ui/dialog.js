// Modal dialogs, on the browser's own <dialog>, which traps focus and gives it back.
/** @import { ComponentChildren } from "preact" */
import { render } from "preact";
import { IconButton } from "./controls.js";
import { html } from "./html.js";

/** @param {string} title @param {(close: () => void) => ComponentChildren} content */
export function openDialog(title, content) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  const close = () => dialog.close();
  dialog.ariaLabel = title;
  dialog.setAttribute("closedby", "any");
  dialog.onclose = () => {
    render(null, dialog);
    dialog.remove();
  };
  render(
    html`<header>
        <h2>${title}</h2>
        <${IconButton} icon="x" label="Close" onClick=${close} />
      </header>
      ${content(close)}`,
    dialog,
  );
  dialog.showModal();
  return dialog;
}
