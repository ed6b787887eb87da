/** @import { Finding } from "./problems.js" */
import { useSignalEffect } from "@preact/signals";
import { running } from "../core/conversation.js";
import { plural } from "../core/format.js";
import { throttle } from "../core/timing.js";
import { openFile } from "../editor/tabs.js";
import { fix } from "../preview/fix-this.js";
import { Icon, IconButton, withCode } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { rowStyle, useRowsInSight } from "../ui/in-sight.js";
import { moveInList } from "../ui/list-keys.js";
import { Remedy } from "./offers.js";
import { checkProject, faultOf, problems, survey, surveying } from "./problems.js";
import { revision, servers } from "./servers.js";

const INTERVAL_MS = 3_000;

const checkSoon = throttle(checkProject, INTERVAL_MS);

/** @param {{found: Finding, index: number}} props */
function Row({ found, index }) {
  const { path, message, severity, start } = found;
  const place = { line: start.line + 1, column: start.character + 1 };
  const isError = severity === "error";
  return html`<li class="item-row" style=${rowStyle(index)}>
    <button title="${path}:${place.line}\n${message}" onClick=${() => openFile(path, place)}>
      <span role="img" aria-label=${severity} class="icon ${isError ? "icon-circle-x bad" : "icon-triangle-alert warn"}"></span>
      <span class="truncate message">${withCode(message)}</span>
      <small class="truncate">${path}:${place.line}</small>
    </button>
    <button class="button small" disabled=${running.value} onClick=${() => fix(faultOf(found))}>
      <${Icon} name="wrench" />Fix this
    </button>
  </li>`;
}

/** What keeps the servers for this project's languages from checking it. */
function Hindrances() {
  const wanted = servers.value.filter(
    ({ state, extensions }) =>
      state !== "available" && extensions.some((each) => survey.value.extensions.includes(each)),
  );
  return wanted
    .filter((server) => server === wanted.find(({ state }) => state === server.state))
    .map(
      (server) => html`<div class="banner">
        <${Icon} name="info" />
        <p>${server.reason}</p>
        <${Remedy} server=${server} />
      </div>`,
    );
}

export function ProblemsPanel() {
  useSignalEffect(() => void (revision.value, checkSoon()));
  const all = problems.value;
  const errors = all.filter(({ severity }) => severity === "error").length;
  const counts = `${plural(errors, "error")}, ${plural(all.length - errors, "warning")}.`;
  const summary = all.length ? counts : surveying.value ? "" : "No problems were found.";
  const { ref, first, end, height } = useRowsInSight(all.length);
  return html`<section class="problems-panel" aria-label="Problems">
    <${Hindrances} />
    <div class="item-row">
      <p class="hint truncate" role="status">${summary} ${surveying.value ? "Checking…" : survey.value.limit}</p>
      <${IconButton} icon="rotate-cw" label="Check the project again" onClick=${checkProject} />
    </div>
    <div class="rows" ref=${ref}>
      <ul class="items" style=${{ height }} onKeyDown=${moveInList}>
        ${all.slice(first, end).map((found, n) => html`<${Row} key=${first + n} found=${found} index=${first + n} />`)}
      </ul>
    </div>
  </section>`;
}
