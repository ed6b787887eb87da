import { useLayoutEffect, useRef } from "preact/hooks";
import { running } from "../core/conversation.js";
import { send } from "../core/socket.js";
import { Icon, IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { ContextMeter } from "./context-meter.js";
import { COMPOSER_ID, focusComposer, pending, refusal, submit, typed } from "./outbox.js";

/** @param {KeyboardEvent} event */
function onKeyDown(event) {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  submit();
}

/** @param {{currentTarget: HTMLTextAreaElement}} event */
function onInput({ currentTarget }) {
  typed.value = currentTarget.value;
  refusal.value = "";
}

export function Composer() {
  const ref = useRef(/** @type {HTMLTextAreaElement | null} */ (null));
  useLayoutEffect(() => ref.current?.focus(), []);

  return html`<div class="composer">
    ${refusal.value && html`<p class="refusal" role="alert">${refusal.value}</p>`}
    <textarea
      ref=${ref}
      id=${COMPOSER_ID}
      aria-label="Message"
      placeholder="Ask for a page, a script or a change…"
      rows="2"
      value=${typed.value}
      ...${{ onInput, onKeyDown }}
    ></textarea>
    <footer>
      <${ContextMeter} />
      ${
        running.value
          ? html`<button class="button stop" key="stop" onClick=${() => send({ type: "stop_run" })}>
              <${Icon} name="circle-stop" />Stop
            </button>`
          : html`<${IconButton}
              icon="arrow-up"
              label="Send"
              class="tool-button send"
              disabled=${!typed.value.trim() || Boolean(pending.value)}
              onClick=${() => (focusComposer(), submit())}
            />`
      }
    </footer>
  </div>`;
}
