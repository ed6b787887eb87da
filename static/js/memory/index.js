// The project's decisions: a panel, and a marker above each file that they govern.

/** @import { Decision } from "./decision-form.js" */
import { signal } from "@preact/signals";
import { useEffect, useMemo } from "preact/hooks";
import { get } from "../core/api.js";
import { plural } from "../core/format.js";
import { actions, editorBanners, sideViews } from "../core/registry.js";
import { remote } from "../core/remote.js";
import { onConnected, onNotice } from "../core/socket.js";
import { Icon, IconButton } from "../ui/controls.js";
import { Problem, bound } from "../ui/forms.js";
import { html } from "../ui/html.js";
import { askForDecision } from "./decision-form.js";

const query = signal("");
const revision = signal(0);
const found = remote(
  async () =>
    /** @type {{decisions: Decision[], more: number}} */ (
      await get("decisions", { query: query.peek() })
    ),
);

const add = () => askForDecision("Record a decision", {});

/** @param {{decision: Decision}} props */
function DecisionCard({ decision }) {
  const { id, question, answer, files, standing } = decision;
  return html`<details class="card side-card">
    <summary>${question || id}${!standing && html` <span class="badge">Superseded</span>`}</summary>
    <p>${answer}</p>
    ${files.length > 0 && html`<p><code>${files.join(", ")}</code></p>`}
    <div class="actions">
      <button class="button small" onClick=${() => askForDecision("Edit the decision", decision, { edits: id, base: decision })}>Edit</button>
      ${standing && html`<button class="button small" onClick=${() => askForDecision("Supersede the decision", { ...decision, answer: "" }, { supersedes: id })}>Supersede</button>`}
    </div>
  </details>`;
}

function DecisionsPanel() {
  useEffect(() => void found.refresh(), [query.value, revision.value]);
  const { decisions, more = 0 } = found.value.value ?? {};
  const none = query.value
    ? "Nothing matches."
    : "Record why something is as it is. The model is told when it matters.";
  return html`<section class="side-view" aria-label="Decisions">
    <header class="panel-header"><h2>Decisions</h2><${IconButton} icon="plus" label="Record a decision" onClick=${add} /></header>
    <div class="field side-form"><input aria-label="Search decisions" placeholder="Search decisions" ...${bound(query)} /></div>
    <${Problem} text=${found.problem.value} />
    ${decisions?.length === 0 && html`<p class="hint">${none}</p>`}
    <div class="rows">
      ${decisions?.map((decision) => html`<${DecisionCard} key=${decision.id} decision=${decision} />`)}
      ${more > 0 && html`<p class="hint">${plural(more, "older decision")}. Search finds them.</p>`}
    </div>
  </section>`;
}

/** @param {{path: string}} props */
function Governed({ path }) {
  const own = useMemo(
    () =>
      remote(async () => /** @type {Decision[]} */ ((await get("decisions", { path })).decisions)),
    [path],
  );
  useEffect(() => void own.refresh(), [path, revision.value]);
  const decisions = own.value.value ?? [];
  if (!decisions.length) return null;
  return html`<details class="governed">
    <summary class="banner"><${Icon} name="book-open" /><p>${plural(decisions.length, "decision")} on this file</p><${Icon} name="chevron-right" class="twist" /></summary>
    ${decisions.map(({ question, answer }) => html`<p><strong>${question}</strong> ${answer}</p>`)}
  </details>`;
}

onConnected(() => (revision.value += 1));
onNotice(
  "files_changed",
  ({ paths }) =>
    paths.some((path) => !path || path.startsWith(".continuity")) && (revision.value += 1),
);

sideViews.push({
  id: "decisions",
  label: "Decisions",
  icon: "book-open",
  order: 4,
  Panel: DecisionsPanel,
});
editorBanners.push(Governed);
actions.push({ label: "Record a decision", run: add });
