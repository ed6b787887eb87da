import { Icon } from "../../ui/controls.js";
import { html } from "../../ui/html.js";

/** Open while the model thinks, and folded away after. @param {{text: string, growing: boolean}} props */
export const ThoughtCard = ({ text, growing }) =>
  html`<details class="note thought" open=${growing}>
    <summary class="aside">
      <${Icon} name="brain" /><span>${growing ? "Thinking…" : "Thought"}</span><${Icon} name="chevron-right" class="twist" />
    </summary>
    <p>${text.trim()}</p>
  </details>`;
