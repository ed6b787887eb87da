// A menu at the pointer or below a button, on the browser's own popover.

import { render } from "preact";
import { Icon } from "./controls.js";
import { html } from "./html.js";

/** @typedef {{label: string, icon: string, run: () => unknown}} MenuItem */

/** @param {Event} event @param {MenuItem[]} items */
export function openMenu(event, items) {
  event.preventDefault();
  event.stopPropagation();
  const opener =
    /** @type {HTMLElement} */ (event.target).closest("button, [tabindex]") ?? document.body;
  const menu = (document.querySelector(".workbench") ?? document.body).appendChild(
    document.createElement("div"),
  );
  Object.assign(menu, { className: "menu", role: "menu", popover: "manual" });
  function close() {
    menu.removeEventListener("focusout", onLeave);
    render(null, menu);
    menu.remove();
  }
  /** @param {FocusEvent} left */
  const onLeave = (left) => menu.contains(/** @type {Node} */ (left.relatedTarget)) || close();
  const dismiss = () => (close(), /** @type {HTMLElement} */ (opener).focus());
  render(
    items.map(
      ({
        label,
        icon,
        run,
      }) => html`<button role="menuitem" onMouseDown=${(/** @type {Event} */ press) => press.preventDefault()}
        onClick=${() => (dismiss(), run())}><${Icon} name=${icon} />${label}</button>`,
    ),
    menu,
  );
  const buttons = [...menu.querySelectorAll("button")];
  menu.addEventListener("focusout", onLeave);
  menu.onkeydown = ({ key }) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    const at = buttons.findIndex((button) => button === document.activeElement);
    if (step) buttons.at((at + step) % buttons.length)?.focus();
    else if (key === "Escape") dismiss();
  };
  menu.showPopover();
  const box = opener.getBoundingClientRect();
  const [x, y] =
    event instanceof MouseEvent && event.clientX
      ? [event.clientX, event.clientY]
      : [box.left, box.bottom];
  menu.style.left = `${Math.min(x, innerWidth - menu.offsetWidth - 8)}px`;
  menu.style.top = `${Math.min(y, innerHeight - menu.offsetHeight - 8)}px`;
  buttons[0].focus();
}
