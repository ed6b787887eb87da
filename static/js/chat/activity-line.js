// The line that always says what is happening now.
import { computed } from "@preact/signals";
import { progress, running } from "../core/conversation.js";
import { setup } from "../core/project.js";
import { connection } from "../core/socket.js";
import { describeSetup } from "../setup/describe.js";
import { html } from "../ui/html.js";

const activity = computed(() => {
  if (connection.value === "lost") return { tone: "bad", text: "Disconnected" };
  if (!setup.value) return { tone: "tint-plain", text: "Connecting" };
  if (!running.value) return describeSetup(setup.value);
  const tone = progress.value?.activity === "waiting_for_approval" ? "warn" : "busy";
  return { tone, text: (progress.value?.activity !== "idle" && progress.value?.text) || "Working" };
});

export function ActivityLine() {
  const { tone, text } = activity.value;
  const fraction = running.value ? (progress.value?.fraction ?? null) : null;
  const speed = progress.value?.tokens_per_second;
  return html`<div class="activity" data-activity=${progress.value?.activity}>
    <span class="dot ${tone}"></span>
    <span class="truncate" role="status" title=${text}>${text}</span>
    ${fraction !== null && html`<span>${Math.round(fraction * 100)}%</span>`}
    ${speed ? html`<span class="speed">${speed.toFixed(speed < 100 ? 1 : 0)} tokens/s</span>` : null}
  </div>`;
}
