// Keep or throw away what the agent left unfinished.
import { post } from "../../core/api.js";
import { conversationId, running } from "../../core/conversation.js";
import { messageOf } from "../../core/format.js";
import { html } from "../../ui/html.js";
import { toast } from "../../ui/toasts.js";

/** @param {{path: string}} props */
export function DraftActions({ path }) {
  /** @param {boolean} keep */
  const settle = (keep) => (/** @type {any} */ event) => {
    event.target.closest("article").querySelector("button").focus(); // These buttons are about to go.
    const settling = post(`conversations/${conversationId.value}/draft`, { path, keep });
    settling.catch((error) => toast(messageOf(error)));
  };
  if (running.value) return null;
  return html`<div class="draft-actions">
    <button class="button small" onClick=${settle(false)}>Discard draft</button>
    <button class="button small" title="Save it to ${path} as it stands" onClick=${settle(true)}>Keep draft</button>
  </div>`;
}
