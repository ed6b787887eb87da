// The attempts at a file's change: what each one's checks showed, how it differs, and Keep.
/** @import { Attempt, FileCard } from "../../core/protocol.js" */
import { useSignal } from "@preact/signals";
import { running } from "../../core/conversation.js";
import { plural } from "../../core/format.js";
import { Icon } from "../../ui/controls.js";
import { Diff } from "../../ui/diff.js";
import { html } from "../../ui/html.js";
import { keepAttempt, mode } from "../outbox.js";

/** @param {{attempt: Attempt}} props */
const Comparison = ({ attempt }) =>
  html`<div class="attempt-detail">
    ${attempt.failure && html`<pre class="failure">${attempt.failure}</pre>`}
    ${attempt.splices
      .filter((splice) => splice.old !== splice.new)
      .map(
        ({ path, line, old, new: text }) => html`
          ${attempt.splices.length > 1 && html`<code class="place">${path}</code>`}
          <${Diff} path=${path} before=${old} after=${text} firstLine=${line} />`,
      )}
  </div>`;

/** @param {{attempt: Attempt, isKept: boolean, mayKeep: boolean}} props */
function Row({ attempt, isKept, mayKeep }) {
  const open = useSignal(false);
  const { number, how, tried, failure } = attempt;
  const evidence =
    [failure.split("\n")[0].replace(/:$/, "."), ...tried].join(" ").trim() || "It parses.";
  return html`<li data-kept=${isKept}>
    <div class="attempt">
      <${Icon} name=${failure ? "circle-x" : "circle-check"} class=${failure ? "bad" : "good"} />
      <button class="attempt-text" aria-expanded=${open.value} onClick=${() => (open.value = !open.value)}>
        ${number}. ${how} <span class="evidence">${evidence}</span>
      </button>
      ${isKept && html`<span class="badge good">Kept</span>`}
      ${
        !isKept &&
        mayKeep &&
        attempt.is_usable &&
        html`<button class="button small" aria-label="Keep attempt ${number}" onClick=${() => keepAttempt(number)}>
          ${attempt.is_best ? "Keep the best" : "Keep"}
        </button>`
      }
    </div>
    ${open.value && html`<${Comparison} attempt=${attempt} />`}
  </li>`;
}

/** @param {{card: FileCard, live: boolean}} props `live`: it belongs to the latest request */
export function Attempts({ card: { attempts, kept }, live }) {
  const showAll = useSignal(false);
  if (!attempts.length) return null;
  const mayKeep = live && !running.value && mode.value !== "plan";
  const isShown = (/** @type {Attempt} */ each) =>
    showAll.value ||
    each.is_best ||
    kept.includes(each.number) ||
    (running.value && live && each === attempts.at(-1));
  const shown = attempts.filter(isShown);
  return html`<section class="attempts" aria-label="Attempts">
    <ol>
      ${shown.map((each) => html`<${Row} key=${each.number} attempt=${each} isKept=${kept.includes(each.number)} mayKeep=${mayKeep} />`)}
    </ol>
    ${
      (showAll.value || shown.length < attempts.length) &&
      html`<button class="link" aria-expanded=${showAll.value} onClick=${() => (showAll.value = !showAll.value)}>
        ${showAll.value ? "Show only the best" : `Compare ${plural(attempts.length, "attempt")}`}
      </button>`
    }
  </section>`;
}
