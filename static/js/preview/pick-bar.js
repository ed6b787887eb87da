// What shows while an element is being picked: its outline, and the prompt for the change.
import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ask, attach } from "../chat/outbox.js";
import { running } from "../core/conversation.js";
import { plural } from "../core/format.js";
import { Icon, IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { PlaceLink } from "./fix-this.js";
import { tellPage } from "./frames.js";
import { outline, picked, picking } from "./picking.js";

export const PICK_BUTTON_ID = "pick-element";

const LABEL_HEIGHT_PX = 22;
/** @type {Record<string, string>} */
const WAYS = { ArrowDown: "next", ArrowUp: "previous", ArrowLeft: "parent", ArrowRight: "past" };

/** Outlives the prompt, which a reload of the page closes. */
const change = signal("");

function stop() {
  picking.value = false;
  document.getElementById(PICK_BUTTON_ID)?.focus();
}

/** @param {unknown} again takes the focus again when this changes */
function useFocus(again) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    // Not from someone who has gone on to type elsewhere.
    if (!document.activeElement?.matches("textarea, [contenteditable]")) ref.current?.focus();
  }, [again]);
  return ref;
}

export function PickOutline() {
  if (!outline.value) return null;
  const { label, x, y, width, height } = outline.value;
  const box = { left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` };
  const top = `${y < LABEL_HEIGHT_PX ? Math.max(0, -y) : -LABEL_HEIGHT_PX}px`;
  return html`<div class="pick-outline" style=${box}><code style=${{ top }}>${label}</code></div>`;
}

function Pointing() {
  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (event.key === "Enter") tellPage({ type: "choose" });
    else if (event.key in WAYS) tellPage({ type: "move", way: WAYS[event.key] });
    else return;
    event.preventDefault();
  }
  return html`<div class="pointing" ref=${useFocus(null)} tabindex="0" role="application" aria-label="Element picker" onKeyDown=${onKeyDown}>
    <span class="truncate">Click an element, or use the arrow keys and Enter.</span>
    <code class="truncate" aria-live="polite">${outline.value?.label}</code>
  </div>`;
}

/** @param {NonNullable<typeof picked.value>} props */
function Prompt({ inSource, references }) {
  const [{ path, lines, label }, ...rules] = references;
  const blocked = running.value || !change.value.trim();

  /** @param {Event} event */
  async function send(event) {
    event.preventDefault();
    if (blocked) return;
    await ask(change.value.trim(), references);
    change.value = "";
    stop();
  }
  function addToChat() {
    picking.value = false;
    attach(references);
  }

  return html`<form onSubmit=${send}>
    <p>
      <code class="truncate">${label}</code>
      <${PlaceLink} path=${path} line=${lines?.[0] ?? null} />
      ${rules.length > 0 && html`<span class="badge" title=${rules.map((rule) => rule.label).join("\n")}>${plural(rules.length, "rule")}</span>`}
    </p>
    ${!inSource && html`<p>A script or the browser made this. The agent gets the element around it.</p>`}
    <div class="field">
      <input ref=${useFocus(references)} aria-label="What should change?" placeholder="What should change?"
        value=${change.value} onInput=${(/** @type {any} */ event) => (change.value = event.target.value)} />
      <${IconButton} icon="at-sign" label="Add to the chat message" onClick=${addToChat} />
      <button class="button primary" disabled=${blocked} title=${running.value ? "The agent is busy" : ""}>Change</button>
    </div>
  </form>`;
}

export const PickBar = () =>
  picking.value &&
  html`<div class="pick-bar" onKeyDown=${(/** @type {KeyboardEvent} */ event) => event.key === "Escape" && stop()}>
    <${Icon} name="crosshair" class="busy" />
    ${picked.value ? html`<${Prompt} ...${picked.value} />` : html`<${Pointing} />`}
    <${IconButton} icon="x" label="Stop picking" onClick=${stop} />
  </div>`;
