// The console below the preview.
/** @import { Entry } from "./entries.js" */
import { plural } from "../core/format.js";
import { Icon, IconButton } from "../ui/controls.js";
import { useFollowEnd } from "../ui/follow-end.js";
import { html } from "../ui/html.js";
import { isError, isProjectPath } from "./entries.js";
import { FixThis, PlaceLink } from "./fix-this.js";
import { clearConsole, frames } from "./frames.js";

const MAX_EVIDENCE_LENGTH = 400; // It shares a small window with the code.

/** @param {{entry: Entry}} props */
function Place({ entry }) {
  const { file: path, line, message, stack } = entry;
  if (!isProjectPath(path)) return html`<span class="place truncate" title=${path}>${path}</span>`;
  // Fix this reads the disk, where a draft is not.
  if (!isError(entry) || frames.value[0]?.drafts.includes(path))
    return html`<${PlaceLink} path=${path} line=${line} />`;
  const places = stack.length > 0 || !line ? stack : [`${path}:${line}`];
  const evidence = [
    [...message].slice(0, MAX_EVIDENCE_LENGTH).join(""),
    ...places.map((place) => `  at ${place}`),
  ].join("\n");
  return html`<${FixThis} fault=${{ path, line, evidence }} />`;
}

/** @param {{entries: Entry[]}} props */
function Entries({ entries }) {
  const { ref } = useFollowEnd(!entries.some(isError));
  return html`<div class="entries" ref=${ref}>
    <ul>
      ${entries.map(
        (entry) => html`<li data-level=${entry.level}>
          <span class="message">${entry.message}</span>
          ${entry.count > 1 && html`<span class="badge">${entry.count}×</span>`}
          <${Place} entry=${entry} />
        </li>`,
      )}
    </ul>
  </div>`;
}

/** @param {{frame: import("./frames.js").Frame | undefined}} props */
export function Console({ frame }) {
  if (!frame?.entries.length) return null;
  const errors = frame.entries.filter(isError).length;
  const others = frame.entries.length - errors;
  return html`<section class="page-console ${errors ? "page-errors" : ""}" aria-label="Console">
    <details open=${errors > 0}>
      <summary>
        <${Icon} name="chevron-right" class="twist" />
        <strong>Console</strong>
        ${errors > 0 && html`<span class="badge bad">${plural(errors, "error")}</span>`}
        ${others > 0 && html`<span class="badge">${plural(others, "message")}</span>`}
      </summary>
      <${Entries} entries=${frame.entries} />
    </details>
    <${IconButton} icon="ban" label="Clear the console" onClick=${() => clearConsole(frame)} />
  </section>`;
}
