// The two things that a tab can show: the file's own editor, or the agent's draft.
/** @import { Buffer } from "./buffer.js" */
import { EditorView } from "@codemirror/view";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { html } from "../ui/html.js";
import { addLanguage, draftExtensions } from "./extensions.js";
import { focusRequest } from "./tabs.js";

const NEAR_END_PX = 80;

/** @param {{buffer: Buffer}} props */
export function FileView({ buffer }) {
  const ref = useRef(/** @type {Element | null} */ (null));
  const request = focusRequest.value;

  useLayoutEffect(() => {
    const { view } = buffer;
    ref.current?.append(view.dom);
    view.dispatch({ effects: buffer.scroll });
    return () => void (buffer.scroll = view.scrollSnapshot());
  }, [buffer]);

  useLayoutEffect(() => {
    if (request?.buffer !== buffer) return;
    focusRequest.value = null;
    if (request.line) buffer.goToLine(request.line);
    buffer.view.focus();
  }, [buffer, request]);

  return html`<div class="editor-host" ref=${ref}></div>`;
}

/** @param {{path: string, text: string}} props */
export function DraftView({ path, text }) {
  const ref = useRef(/** @type {Element | null} */ (null));
  const shown = useRef("");
  const following = useRef(true);
  const view = useMemo(() => new EditorView({ extensions: draftExtensions(path) }), [path]);

  useLayoutEffect(() => {
    const scroller = view.scrollDOM;
    let lastTop = 0;
    scroller.onscroll = () => {
      const { scrollTop, scrollHeight, clientHeight } = scroller;
      if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) following.current = true;
      else if (scrollTop < lastTop - NEAR_END_PX / 8) following.current = false;
      lastTop = scrollTop;
    };
    ref.current?.append(view.dom);
    addLanguage(view, path);
    return () => view.destroy();
  }, [view]);

  useLayoutEffect(() => {
    const from = text.startsWith(shown.current) ? shown.current.length : 0;
    const lastLine = text.lastIndexOf("\n") + 1;
    view.dispatch({
      changes: { from, to: view.state.doc.length, insert: text.slice(from) },
      effects: following.current ? EditorView.scrollIntoView(lastLine, { yMargin: 24 }) : [],
    });
    shown.current = text;
    focusRequest.value = null; // Left waiting, it would take the focus when the draft ends.
  }, [view, text]);

  return html`<div class="editor-host draft" ref=${ref}></div>`;
}
