// Commands that went on running in the background.
/** @import { Job } from "../core/protocol.js" */
import { signal, useSignal } from "@preact/signals";
import { jobs } from "../core/project.js";
import { send } from "../core/socket.js";
import { Icon, IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { Output } from "./cards/tool-card.js";

const dismissed = signal(/** @type {number[]} */ ([]));

/** @param {{job: Job}} props */
function JobRow({ job }) {
  const open = useSignal(false);
  return html`<section class="tray job" aria-label="Background job">
    <header>
      <button class="row" aria-expanded=${open.value} onClick=${() => (open.value = !open.value)}>
        <${Icon} name=${open.value ? "chevron-down" : "chevron-right"} />
        <code class="truncate" title=${job.command}>${job.command}</code>
        <span class="badge ${job.running ? "good" : ""}">
          ${job.running ? "Running" : `Ended (${job.exit_code ?? "stopped"})`}
        </span>
      </button>
      ${
        job.running
          ? html`<${IconButton} icon="circle-stop" label="Stop this job" onClick=${() => send({ type: "stop_job", job: job.id })} />`
          : html`<${IconButton} icon="x" label="Dismiss" onClick=${() => (dismissed.value = [...dismissed.value, job.id])} />`
      }
    </header>
    ${open.value && html`<${Output} text=${job.output_tail || "No output yet."} growing />`}
  </section>`;
}

export const Jobs = () =>
  jobs.value
    .filter((job) => job.running || !dismissed.value.includes(job.id))
    .map((job) => html`<${JobRow} key=${job.id} job=${job} />`);
