/** @import { Result } from "./running.js" */
import { running } from "../core/conversation.js";
import { attempt } from "../ui/attempt.js";
import { Icon } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { fixFailure } from "./running.js";

/** Without the lines that only quote a place, which is shown anyway. @param {Result} result */
export function wordsOf({ message, at, cause }) {
  const quotes = [at, cause].flatMap((place) => (place ? `${place.path}:${place.line}: ` : []));
  const lines = message.split("\n").filter((line) => !quotes.some((at) => line.startsWith(at)));
  return lines.join("\n") || message;
}

/** @param {{result: Result}} props */
export const FixButton = ({ result }) =>
  html`<button class="button small" disabled=${running.value} onClick=${() => attempt(fixFailure(result))}
    title=${running.value ? "The agent is busy" : "Send this failure and its lines to the agent"}>
    <${Icon} name="wrench" />Fix this
  </button>`;
