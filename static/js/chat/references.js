/** @import { Reference } from "../core/protocol.js" */
import { baseName } from "../core/format.js";
import { IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";

/** @param {Reference} reference */
const nameOf = ({ path, lines, label }) =>
  label || `${baseName(path) || "."}${lines ? `:${[...new Set(lines)].join("-")}` : ""}`;

/** What a message is about. @param {{references: Reference[], remove?: (reference: Reference) => void}} props */
export const References = ({ references, remove }) =>
  references.length > 0 &&
  html`<ul class="chips" aria-label="Attached">
    ${references.map(
      (each) => html`<li title=${each.path}>
        <span class="truncate">${nameOf(each)}</span>
        ${remove && html`<${IconButton} icon="x" label="Detach ${nameOf(each)}" onClick=${() => remove(each)} />`}
      </li>`,
    )}
  </ul>`;
