// Read-only code with an element a line. Growing text touches only its last line and the new ones.
/** @import { LanguageDescription, LanguageSupport } from "@codemirror/language" */
import { highlightCode } from "@lezer/highlight";
import { useLayoutEffect, useRef } from "preact/hooks";
import { html } from "./html.js";
import { highlighter } from "./languages.js";

const MAX_HIGHLIGHTED_CHARACTERS = 100_000;
// Lines are grouped, so that the browser can skip the groups that are out of sight.
const GROUP_LINES = 50;

/** @param {string} className */
const span = (className) => Object.assign(document.createElement("span"), { className });

/** @param {Element} code */
function addLine(code) {
  let group = code.lastElementChild;
  if (!group || group.childElementCount === GROUP_LINES) group = code.appendChild(span("lines"));
  const line = span("line");
  const before = group.lastElementChild ?? group.previousElementSibling?.lastElementChild;
  line.dataset.number = String(Number(before?.getAttribute("data-number") ?? 0) + 1);
  return group.appendChild(line);
}

/** @param {Element} code @param {string} before what it holds @param {string} text */
function showPlain(code, before, text) {
  let from = 0;
  if (text.startsWith(before)) {
    from = before.lastIndexOf("\n") + 1;
    if (from < before.length) code.lastChild?.lastChild?.remove();
  } else {
    code.replaceChildren();
  }
  for (const line of text.slice(from).match(/[^\n]*\n|[^\n]+/g) ?? []) addLine(code).append(line);
}

/** @param {Element} code @param {string} text @param {LanguageSupport} support */
function showHighlighted(code, text, support) {
  code.replaceChildren();
  /** @type {Element | null} */
  let line = null;
  /** @param {string} piece @param {string} className */
  const putText = (piece, className) => {
    line ??= addLine(code);
    (className ? line.appendChild(span(className)) : line).append(piece);
  };
  highlightCode(text, support.language.parser.parse(text), highlighter, putText, () => {
    putText("\n", "");
    line = null;
  });
}

/** @param {{text: string, language?: LanguageDescription | null}} props no language while it grows */
export function CodeLines({ text, language }) {
  const ref = useRef(/** @type {Element | null} */ (null));
  const shown = useRef("");

  useLayoutEffect(() => {
    const code = /** @type {Element} */ (ref.current);
    if (text !== shown.current) showPlain(code, shown.current, text);
    shown.current = text;
    if (!language || text.length > MAX_HIGHLIGHTED_CHARACTERS) return;
    let current = true;
    language.load().then((support) => current && showHighlighted(code, text, support));
    return () => void (current = false);
  }, [text, language]);

  return html`<code class="code-lines" ref=${ref}></code>`;
}
