// How a run ended, as the server counted it from the log.
/** @import { ClosingCard as Card, Report } from "../../core/protocol.js" */
import { run } from "../../core/conversation.js";
import { duration, plural } from "../../core/format.js";
import { FileIcon, Icon, withCode } from "../../ui/controls.js";
import { html } from "../../ui/html.js";
import { resume } from "../outbox.js";
import { Place, Problems } from "./problems.js";

const ENDINGS = {
  done: ["Done", "circle-check", "good"],
  verified: ["Verified", "circle-check", "good"],
  faulty: ["Ended with faults", "triangle-alert", "warn"],
  incomplete: ["Incomplete", "triangle-alert", "warn"],
  stopped: ["Stopped", "circle-stop", "tint-plain"],
  failed: ["Failed", "circle-x", "bad"],
};

/** @param {Report} report */
function statistics(report) {
  const counts = Object.entries({
    token: report.generated_tokens,
    part: report.parts,
    continuation: report.continuations,
    compaction: report.compactions,
  }).filter(([, count]) => count > 0);
  return [
    ...(report.seconds ? [duration(report.seconds)] : []),
    ...counts.map(([noun, count]) => plural(count, noun)),
  ].join(" · ");
}

/** @param {{card: Card, last: boolean}} props `last`: it ends the latest run */
export function ClosingCard({ card: { report }, last }) {
  const { status, reason, files, removed, failures, problems, checks, kit } = report;
  const faults = failures.length + problems.length;
  const canResume = last && run.value.can_resume && !run.value.running;
  if (status === "done" && !files.length && !checks.length && !faults && !reason && !canResume) {
    // A small model's reply may claim a change that it never made.
    return html`<p class="aside closing" data-status=${status}>No file changed · ${statistics(report)}</p>`;
  }

  const plain = report.verified ? "verified" : status;
  const [title, icon, tone] = ENDINGS[status === "done" && faults ? "faulty" : plain];
  const isSaidElsewhere = ["", `${title}.`, ...failures.map(({ message }) => message)].includes(
    reason,
  );
  return html`<article class="card closing" data-status=${status}>
    <h3>
      <${Icon} name=${icon} class=${tone} />${title}
      <span class="tally">${files.length} changed, ${failures.length} failed</span>
    </h3>
    ${!isSaidElsewhere && html`<p>${withCode(reason)}</p>`}
    ${checks.length > 0 && html`<p class="checks">${checks.join(" ")}</p>`}
    ${kit.length > 0 && html`<p class="checks">From the page kit: ${kit.join("; ")}.</p>`}
    ${
      files.length + failures.length > 0 &&
      html`<ul class="findings">
        ${files.map((path) => html`<li><${FileIcon} path=${path} />${removed.includes(path) ? html`<del class="place" title="Deleted, or moved to another path">${path}</del>` : html`<${Place} path=${path} line=${null} />`}</li>`)}
        ${failures.map(
          ({ tool, subject, message }) => html`<li>
            <${Icon} name="circle-x" class="bad" /><span><code class="place">${subject || tool}</code> ${withCode(message.startsWith(`${subject} `) ? message.slice(subject.length + 1) : message)}</span>
          </li>`,
        )}
      </ul>`
    }
    <${Problems} problems=${problems} />
    <footer>
      <span>${statistics(report)}</span>
      ${canResume && html`<button class="button small primary" onClick=${resume}><${Icon} name="play" />Resume</button>`}
    </footer>
  </article>`;
}
