import { openFile } from "../../editor/tabs.js";
import { Icon } from "../../ui/controls.js";
import { html } from "../../ui/html.js";

/** @param {{path: string, line: number | null}} props */
export const Place = ({ path, line }) =>
  html`<button class="link place" onClick=${() => openFile(path, line)}>${path}${line ? `:${line}` : ""}</button>`;

/** @param {{problems: import("../../core/protocol.js").Problem[]}} props */
export const Problems = ({ problems }) =>
  problems.length > 0 &&
  html`<ul class="findings">
    ${problems.map(
      ({ path, line, message }) => html`<li>
        <${Icon} name="triangle-alert" class="warn" />
        <span><${Place} path=${path} line=${line} /> ${message}</span>
      </li>`,
    )}
  </ul>`;
