/** @import { Screen } from "./screen.js" */
import { useSignal, useSignalEffect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { restricted, trusted } from "../core/trust.js";
import { TracebackFix } from "../preview/fix-this.js";
import { ServerOffers } from "../preview/source.js";
import { Icon, IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";
import {
  activeId,
  chosenId,
  closeTerminal,
  focusTerminal,
  openTerminal,
  screenOf,
  terminals,
  wantsFocus,
} from "./terminals.js";

/** @param {{id: string}} props */
function ScreenView({ id }) {
  const ref = useRef(/** @type {Element | null} */ (null));
  const screen = useSignal(/** @type {Screen | undefined} */ (undefined));
  useEffect(() => {
    const parent = /** @type {Element} */ (ref.current);
    const observer = new ResizeObserver(() => screen.value?.fit());
    observer.observe(parent);
    screenOf(id).then((found) => {
      if (!parent.isConnected) return;
      found?.showIn(parent);
      screen.value = found;
    });
    return () => observer.disconnect();
  }, []);
  useSignalEffect(() => {
    if (!wantsFocus.value || !screen.value || id !== activeId.value) return;
    wantsFocus.value = false;
    screen.value.focus();
  });

  return html`<div class="terminal-body">
    <div class="terminal-host" ref=${ref}></div>
    <${TracebackFix} text=${screen.value?.recent.value ?? ""} />
  </div>`;
}

/** @param {{id: string, name: string}} props */
function TerminalTab({ id, name }) {
  function choose() {
    chosenId.value = id;
    focusTerminal();
  }
  return html`<li>
    <button class="truncate" aria-current=${id === activeId.value} onClick=${choose}>${name}</button>
    <${IconButton} icon="trash-2" label="Close ${name}" onClick=${() => closeTerminal(id).then(focusTerminal)} />
  </li>`;
}

const openAndFocus = () => openTerminal().then(focusTerminal);

const NoTerminal = () =>
  html`<div class="placeholder">
    ${
      restricted.value
        ? html`<p>A terminal can run this folder's programs, so it waits for your trust.</p>
            <button class="button small" onClick=${openAndFocus}>Trust and open a terminal…</button>`
        : html`<p>No terminal is open.</p>`
    }
  </div>`;

export function TerminalPanel() {
  const ref = useRef(/** @type {Element | null} */ (null));
  const id = activeId.value;
  const ready = terminals.value !== null && trusted.value;
  useEffect(() => {
    // A panel that the user has just opened takes the keys. One that a reload restores does not.
    if (navigator.userActivation.isActive) focusTerminal();
    return () => void (wantsFocus.value = false);
  }, []);
  useEffect(() => void (ready && !id && openTerminal()), [ready]);

  /** The terminal takes Tab, so this is the way out. @param {KeyboardEvent} event */
  function leave(event) {
    if (!event.ctrlKey || event.shiftKey || event.key !== "m") return;
    event.preventDefault();
    /** @type {HTMLElement} */ (ref.current?.querySelector("[aria-current=true]"))?.focus();
  }

  return html`<div class="terminals" ref=${ref} onKeyDown=${leave}>
    ${id ? html`<${ScreenView} key=${id} id=${id} />` : html`<${NoTerminal} />`}
    <nav aria-label="Terminals">
      <${ServerOffers} job=${null} />
      <ul>
        ${terminals.value?.map((terminal) => html`<${TerminalTab} key=${terminal.id} ...${terminal} />`)}
      </ul>
      <button class="quiet" onClick=${openAndFocus}><${Icon} name="plus" />New terminal</button>
      <p><kbd>Ctrl+M</kbd> to leave</p>
    </nav>
  </div>`;
}
