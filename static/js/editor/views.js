// The two things that a tab can show: the file's own editor, or the agent's draft.
/** @import { Buffer } from "./buffer.js" */
import { EditorView } from "@codemirror/view";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { trackFollowing } from "../ui/follow-end.js";
import { html } from "../ui/html.js";
import { addLanguage, draftExtensions } from "./extensions.js";
import { notePlace } from "./places.js";
import { focusRequest } from "./tabs.js";

/** @param {{buffer: Buffer}} props */
export function FileView({ buffer }) {
  const ref = useRef(/** @type {Element | null} */ (null));
  const request = focusRequest.value;

  useLayoutEffect(() => {
    const { view } = buffer;
    ref.current?.append(view.dom);
    view.dispatch({ effects: buffer.scroll });
    return () => {
      buffer.scroll = view.scrollSnapshot();
      notePlace(buffer);
    };
  }, [buffer]);

  useLayoutEffect(() => {
    if (request?.buffer !== buffer) return;
    focusRequest.value = null;
    if (request.line) buffer.goTo(request.line, request.column ?? 1);
    buffer.view.focus();
  }, [buffer, request]);

  return html`<div class="editor-host" ref=${ref}></div>`;
}

/** @param {EditorView} view */
const scrollToEnd = (view) => EditorView.scrollIntoView(view.state.doc.length, { yMargin: 24 });

/** @param {{path: string, text: string}} props */
export function DraftView({ path, text }) {
  const ref = useRef(/** @type {Element | null} */ (null));
  const shown = useRef("");
  const following = useRef(true);
  const view = useMemo(() => new EditorView({ extensions: draftExtensions(path) }), [path]);
  const follow = () => following.current && view.dispatch({ effects: scrollToEnd(view) });

  useLayoutEffect(() => {
    trackFollowing(view.scrollDOM, (atEnd) => (following.current = atEnd));
    const observer = new ResizeObserver(follow);
    observer.observe(view.dom);
    ref.current?.append(view.dom);
    addLanguage(view, path);
    return () => {
      observer.disconnect();
      view.destroy();
    };
  }, [view]);

  useLayoutEffect(() => {
    const from = text.startsWith(shown.current) ? shown.current.length : 0;
    view.dispatch({ changes: { from, to: view.state.doc.length, insert: text.slice(from) } });
    shown.current = text;
    follow();
    focusRequest.value = null; // Left waiting, it would take the focus when the draft ends.
  }, [view, text]);

  return html`<div class="editor-host draft" ref=${ref}></div>`;
}
