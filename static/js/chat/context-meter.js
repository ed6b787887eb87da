// How full the model's window is, and what is in it.
/** @import { PromptSection } from "../core/protocol.js" */
import { computed, useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { readContext } from "../core/api.js";
import { cards, conversationId, progress, running } from "../core/conversation.js";
import { messageOf, number } from "../core/format.js";
import { setup } from "../core/project.js";
import { send } from "../core/socket.js";
import { Icon } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { html } from "../ui/html.js";

const NEARLY_FULL = 0.85;
const TINTS = ["violet", "blue", "green", "yellow", "orange"];

const used = computed(() => progress.value?.context_tokens ?? 0);
const windowSize = computed(() => setup.value?.model.window ?? 0);

export function ContextMeter() {
  if (!windowSize.value) return html`<span></span>`;
  const share = used.value / windowSize.value;
  return html`<button
    class="context-meter"
    title="See what the model sees"
    onClick=${() => openDialog("What the model sees", () => html`<${ModelView} />`)}
  >
    <span class="ring ${share > NEARLY_FULL ? "warn" : ""}" style=${{ "--share": share.toFixed(2) }}></span>
    ${number(used.value)} / ${number(windowSize.value)} tokens
  </button>`;
}

function ModelView() {
  const sections = useSignal(/** @type {PromptSection[]} */ ([]));
  const problem = useSignal("");
  useEffect(() => {
    readContext(conversationId.value ?? "").then(
      (loaded) => ((sections.value = loaded), (problem.value = "")),
      (error) => (problem.value = messageOf(error)),
    );
  }, [cards.value?.length, running.value]);

  const total = sections.value.reduce((sum, { tokens }) => sum + tokens, 0);
  const tinted = sections.value.map((section, index) => ({
    ...section,
    tint: `tint-${TINTS[index % TINTS.length]}`,
  }));
  return html`<div class="model-view">
    ${problem.value && html`<p class="bad" role="alert">${problem.value}</p>`}
    <p>The next prompt takes <strong>${number(total)}</strong> of ${number(windowSize.value)} tokens.</p>
    <div class="shares">
      ${tinted.map(
        ({ tokens, tint }) =>
          html`<span class=${tint} style=${{ width: `${(100 * tokens) / windowSize.value}%` }}></span>`,
      )}
    </div>
    <div class="sections">
      ${tinted.map(
        ({ title, text, tokens, tint }) => html`<details>
          <summary>
            <span class="dot ${tint}"></span><span class="truncate">${title}</span>
            <small>${number(tokens)}</small><${Icon} name="chevron-right" class="twist" />
          </summary>
          <pre>${text}</pre>
        </details>`,
      )}
    </div>
    <footer>
      <p>Compacting shrinks old results to their facts. It also happens by itself.</p>
      <button class="button" disabled=${running.value} onClick=${() => send({ type: "compact_history" })}>Compact</button>
    </footer>
  </div>`;
}
