// Comparing two texts, and showing the result.
import { syntaxHighlighting } from "@codemirror/language";
import { unifiedMergeView } from "@codemirror/merge";
import { EditorState, StateEffect } from "@codemirror/state";
import { EditorView, highlightSpecialChars, lineNumbers } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import { html } from "./html.js";
import { highlighter, languageOfFile } from "./languages.js";

// The default scan limit lumps scattered edits into one.
export const diffConfig = { scanLimit: 10_000, timeout: 300 };

/** @typedef {{path: string, before: string, after: string, firstLine?: number}} Comparison */

/** @param {Comparison} comparison */
const extensionsFor = ({ path, before, firstLine = 1 }) => [
  EditorView.contentAttributes.of({ "aria-label": `Changes to ${path}`, tabindex: "0" }),
  EditorState.readOnly.of(true),
  EditorView.editable.of(false),
  EditorView.lineWrapping,
  lineNumbers({ formatNumber: (line) => String(line + firstLine - 1) }),
  highlightSpecialChars(),
  syntaxHighlighting(highlighter),
  unifiedMergeView({
    original: before,
    diffConfig,
    gutter: false,
    mergeControls: false,
    collapseUnchanged: { margin: 3, minSize: 6 },
  }),
];

/**
 * A read-only diff. It fills a flex column, and elsewhere is as tall as its lines.
 * @param {Comparison} props `firstLine` numbers an excerpt
 */
export function Diff({ path, before, after, firstLine }) {
  const ref = useRef(/** @type {Element | null} */ (null));
  const scrolled = useRef({ path, top: 0 }); // So a diff that follows its file keeps its place.
  useLayoutEffect(() => {
    const language = languageOfFile(path);
    const view = new EditorView({
      parent: /** @type {Element} */ (ref.current),
      doc: after,
      extensions: [extensionsFor({ path, before, after, firstLine }), language?.support ?? []],
    });
    if (language && !language.support)
      language.load().then((it) => view.dispatch({ effects: StateEffect.appendConfig.of(it) }));
    if (scrolled.current.path === path) view.scrollDOM.scrollTop = scrolled.current.top;
    return () => {
      scrolled.current = { path, top: view.scrollDOM.scrollTop };
      view.destroy();
    };
  }, [path, before, after, firstLine]);
  return html`<div class="editor-host diff-view" ref=${ref}></div>`;
}
