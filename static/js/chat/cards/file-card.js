// One card for each file that the agent works on, showing the whole file so far.
/** @import { FileCard as Card } from "../../core/protocol.js" */
import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { fileCards } from "../../core/conversation.js";
import { fileSoFar, isDraft } from "../../core/file-text.js";
import { countLines, number, plural } from "../../core/format.js";
import { openFile } from "../../editor/tabs.js";
import { CodeLines } from "../../ui/code-lines.js";
import { FileIcon, IconButton } from "../../ui/controls.js";
import { useFollowEnd } from "../../ui/follow-end.js";
import { html } from "../../ui/html.js";
import { languageOfFile } from "../../ui/languages.js";
import { Attempts } from "./attempts.js";
import { DraftActions } from "./draft-actions.js";
import { Problems } from "./problems.js";

const SHOWN_LINES = 9;
const STATES = {
  writing: ["Writing", "busy"],
  editing: ["Editing", "busy"],
  written: ["Saved", "good"],
  unchanged: ["Unchanged", ""],
  unfinished: ["Unfinished", "warn"],
  discarded: ["Discarded", ""],
  failed: ["Failed", "bad"],
};

/** A long conversation fetches only the files that the user scrolls to. */
function useHasBeenSeen() {
  const ref = useRef(/** @type {Element | null} */ (null));
  const seen = useSignal(false);
  useEffect(() => {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      seen.value = true;
      observer.disconnect();
    });
    observer.observe(/** @type {Element} */ (ref.current));
    return () => observer.disconnect();
  }, []);
  return { ref, seen: seen.value };
}

/** @param {{card: Card, text: string | null, lines: number}} props */
function Body({ card, text, lines }) {
  const { ref } = useFollowEnd(card.state === "writing");
  const firstChange = card.state === "written" && text !== null ? card.changed_ranges[0]?.[0] : 0;
  useEffect(() => {
    const body = ref.current;
    if (!body || !firstChange) return;
    const { lineHeight, paddingTop } = getComputedStyle(body);
    body.scrollTop = (firstChange - 3) * parseFloat(lineHeight) + parseFloat(paddingTop);
  }, [firstChange, text]);
  const language = card.state === "writing" ? null : languageOfFile(card.path);
  // Every line is restyled when these change, so they must not follow each new line.
  const style = {
    "--lines": Math.min(lines, SHOWN_LINES),
    "--digits": Math.max(2, String(lines).length),
  };
  return html`<pre class="file-body" ref=${ref} style=${style} tabindex="0" role="group" aria-label="Text of ${card.path}">
    <${CodeLines} text=${text ?? ""} language=${language} />
  </pre>`;
}

/** @param {{card: Card, live: boolean}} props `live`: it belongs to the latest run */
export function FileCard({ card, live }) {
  const open = useSignal(true);
  const { ref, seen } = useHasBeenSeen();
  // While the next version loads, the last one stays up, with its own line count.
  const last = useRef(/** @type {string | null} */ (null));
  const text =
    (seen || live || isDraft(card) || last.current !== null ? fileSoFar(card) : null) ??
    last.current;
  last.current = text;
  const lines = text === null ? card.lines : countLines(text);
  const [label, tone] = STATES[card.state];

  return html`<article class="card file-card" ref=${ref} data-state=${card.state} aria-label=${card.path}>
    <header>
      <${FileIcon} path=${card.path} />
      <button class="file-name truncate" title="Open ${card.path}" onClick=${() => openFile(card.path)}>${card.path}</button>
      ${(lines > 0 || card.state !== "failed") && html`<span class="line-count">${plural(lines, "line")}</span>`}
      ${card.added > 0 && html`<span class="good">+${number(card.added)}</span>`}
      ${card.removed > 0 && html`<span class="bad">−${number(card.removed)}</span>`}
      <span class="badge ${tone}">${label}</span>
      <${IconButton}
        icon=${open.value ? "chevron-down" : "chevron-right"}
        label="Show the file"
        aria-expanded=${open.value}
        onClick=${() => (open.value = !open.value)}
      />
    </header>
    ${open.value && lines > 0 && html`<${Body} card=${card} text=${text} lines=${lines} />`}
    ${card.state === "editing" && card.text && html`<${Edit} text=${card.text} />`}
    ${card.continuations > 0 && html`<footer>Written in ${card.continuations + 1} passes</footer>`}
    ${card.state === "unfinished" && fileCards.value.get(card.path)?.id === card.id && html`<${DraftActions} path=${card.path} />`}
    <${Attempts} card=${card} live=${live} />
    <${Problems} problems=${card.problems} />
  </article>`;
}

/** @param {{text: string}} props */
function Edit({ text }) {
  const { ref } = useFollowEnd();
  return html`<pre class="edit" ref=${ref} tabindex="0" role="group" aria-label="The edit so far"><${CodeLines} text=${text} /></pre>`;
}
