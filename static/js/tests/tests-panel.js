/** @import { Result } from "./running.js" */
import { useEffect, useRef } from "preact/hooks";
import { number, plural } from "../core/format.js";
import { onNotice, onTopic } from "../core/socket.js";
import { throttle } from "../core/timing.js";
import { openFile } from "../editor/tabs.js";
import { bottomShown, bottomView } from "../shell/layout.js";
import { attempt } from "../ui/attempt.js";
import { Icon, withCode } from "../ui/controls.js";
import { Problem } from "../ui/forms.js";
import { html } from "../ui/html.js";
import { FixButton, wordsOf } from "./failure.js";
import {
  failures,
  found,
  isRunning,
  nameOf,
  results,
  runOutside,
  runTests,
  standing,
  stopTests,
} from "./running.js";
import { TestList, tests } from "./test-list.js";

const LOOK_INTERVAL_MS = 2_000;
const MOST_FAILURES_SHOWN = 100;
const COUNTED = {
  failed: "failed",
  passed: "passed",
  skipped: "skipped",
  unavailable: "could not be run here",
};

const look = () => bottomShown.value && bottomView.value === "tests" && found.refresh();
onNotice("files_changed", throttle(look, LOOK_INTERVAL_MS));
onTopic("tree", look);

function summary() {
  if (isRunning.value) return "Running…";
  const counts = Object.entries(COUNTED).flatMap(([status, words]) => {
    const count = results.value.filter((result) => result.status === status).length;
    return count ? `${number(count)} ${words}` : [];
  });
  return counts.join(", ") || plural(tests.value.length, "test");
}

/** @param {{result: Result}} props */
function FailureCard({ result }) {
  const places = [result.at, result.cause].filter((place) => place !== null);
  return html`<article class="test-card" aria-label=${nameOf(result)}>
    <h3><${Icon} name="circle-x" class="bad" />${nameOf(result)}</h3>
    <pre>${wordsOf(result)}</pre>
    <footer>
      <${FixButton} result=${result} />
      ${places.map(
        ({ path, line }) =>
          html`<button class="link place truncate" onClick=${() => openFile(path, line)}>${path}:${line}</button>`,
      )}
      <button class="link" disabled=${isRunning.value} onClick=${() => attempt(runOutside([result.id]))}>
        ${result.outside ? "Run outside the sandbox again…" : "Try outside the sandbox…"}
      </button>
    </footer>
  </article>`;
}

/** @param {{reasons: string[], only: string[]}} props */
const OutsideOffer = ({ reasons, only }) =>
  html`<article class="test-card" aria-label="Not run">
    <h3><${Icon} name="triangle-alert" class="warn" />Not run in the sandbox</h3>
    ${[...new Set(reasons)].map((reason) => html`<p>${withCode(reason)}</p>`)}
    <footer>
      <button class="button small" disabled=${isRunning.value} onClick=${() => attempt(runOutside(only))}>Run outside the sandbox…</button>
    </footer>
  </article>`;

function Findings() {
  const { note, blocked } = standing.value.value ?? {};
  const lacking = results.value.filter(({ status }) => status === "unavailable");
  const unshown = failures.value.length - MOST_FAILURES_SHOWN;
  if (!note && !lacking.length && !failures.value.length) return null;
  return html`<section class="test-findings" aria-label="Failures" tabindex="0">
    ${note && (blocked ? html`<${OutsideOffer} reasons=${[note]} only=${blocked} />` : html`<p class="hint">${withCode(note)}</p>`)}
    ${failures.value.slice(0, MOST_FAILURES_SHOWN).map((result) => html`<${FailureCard} key=${result.id} result=${result} />`)}
    ${unshown > 0 && html`<p class="hint">The list has ${plural(unshown, "more failure")}.</p>`}
    ${lacking.length > 0 && html`<${OutsideOffer} reasons=${lacking.map(({ message }) => message)} only=${lacking.map(({ id }) => id)} />`}
  </section>`;
}

export function TestsPanel() {
  const first = useRef(/** @type {HTMLElement | null} */ (null));
  useEffect(() => {
    found.refresh();
    if (navigator.userActivation.isActive) first.current?.focus();
  }, []);
  const busy = isRunning.value;
  const failed = failures.value.map(({ id }) => id);
  const isEmpty = found.value.value !== null && tests.value.length === 0;
  return html`<section class="tests" aria-label="Tests">
    <header>
      <button class="button small" ref=${first} onClick=${() => attempt(busy ? stopTests() : runTests())}>
        <${Icon} name=${busy ? "circle-stop" : "play"} />${busy ? "Stop the tests" : "Run all"}
      </button>
      ${
        failed.length > 0 &&
        html`<button class="button small" aria-disabled=${busy} onClick=${() => busy || attempt(runTests(failed))}>
          <${Icon} name="rotate-cw" />Run failed
        </button>`
      }
      <p role="status">${(found.value.value || busy) && summary()}</p>
    </header>
    <${Problem} text=${found.problem.value || standing.problem.value} />
    ${isEmpty && html`<p class="hint">No tests were found. webide looks for pytest files such as <code>test_app.py</code>, and for a <code>test</code> script in <code>package.json</code>.</p>`}
    <div><${TestList} /><${Findings} /></div>
  </section>`;
}
