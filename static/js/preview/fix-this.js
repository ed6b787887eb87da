// Fix this: hands the agent an error and just the code around it.
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { ask } from "../chat/outbox.js";
import { post } from "../core/api.js";
import { running } from "../core/conversation.js";
import { messageOf } from "../core/format.js";
import { openFile, requireSaved } from "../editor/tabs.js";
import { Icon } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { toast } from "../ui/toasts.js";

/** @typedef {{path: string, line: number | null, evidence: string}} Fault */

const TAIL_CHARACTERS = 20_000;
const HAS_FRAME = /File ".*", line \d|^\s+at .*:\d|\.py:\d+: /m;

/** What a page or a command printed is evidence, never the request itself. @param {Fault} fault */
export async function fix({ path, line, evidence }) {
  try {
    await requireSaved(); // The line was counted in the text as it is shown.
    const { lines } = await post("places/around", { path, line });
    await ask("Fix this error.", [{ path, lines, evidence }]);
  } catch (error) {
    toast(messageOf(error));
  }
}

/** A link to the error's line, and the button. @param {{fault: Fault}} props */
export const FixThis = ({ fault }) =>
  html`<${PlaceLink} ...${fault} />
    <button class="button small" disabled=${running.value} onClick=${() => fix(fault)}
      title=${running.value ? "The agent is busy" : "Send this error and its lines to the agent"}>
      <${Icon} name="wrench" />Fix this
    </button>`;

/** @param {{path: string, line: number | null}} props */
export const PlaceLink = ({ path, line }) =>
  html`<button class="link place truncate" onClick=${() => openFile(path, { line: line ?? undefined })}>
    ${line ? `${path}:${line}` : path}
  </button>`;

/** Shows the last error in a command's output that has a frame in the project. @param {{text: string}} props */
export function TracebackFix({ text }) {
  const found = useSignal(/** @type {(Fault & {message: string}) | null} */ (null));
  useEffect(() => {
    const tail = text.slice(-TAIL_CHARACTERS).replace(/\p{Surrogate}/gu, "");
    if (!HAS_FRAME.test(tail)) return void (found.value = null);
    const asking = new AbortController();
    post("places/traceback", { text: tail }, asking.signal).then(
      ({ traceback }) => (found.value = traceback),
      () => {}, // The output itself still shows the error.
    );
    return () => asking.abort();
  }, [text]);

  const fault = found.value;
  return (
    fault &&
    html`<div class="traceback" role="status">
      <span class="truncate" title=${fault.message}>${fault.message}</span>
      <${FixThis} fault=${fault} />
    </div>`
  );
}
