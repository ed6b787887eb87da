// A suggestion at the cursor, after a pause in typing. Tab accepts it, and anything else drops it.

/** @import { ViewUpdate } from "@codemirror/view" */
import { Prec, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin, WidgetType, keymap } from "@codemirror/view";
import { post } from "../core/api.js";
import { running } from "../core/conversation.js";
import { setup } from "../core/project.js";
import { settings } from "../core/settings.js";

const PAUSE_MS = 400;
const CONTEXT_CHARACTERS = 4_000;

class Ghost extends WidgetType {
  /** @param {string} text */
  constructor(text) {
    super();
    this.text = text;
  }

  toDOM() {
    return Object.assign(document.createElement("span"), {
      className: "cm-ghost",
      textContent: this.text,
    });
  }
}

/** @type {import("@codemirror/state").StateEffectType<string>} */
const suggest = StateEffect.define();

const suggestion = StateField.define({
  create: () => "",
  update: (text, { effects, docChanged, selection }) =>
    effects.find((effect) => effect.is(suggest))?.value ?? (docChanged || selection ? "" : text),
  provide: (field) =>
    EditorView.decorations.compute([field], (state) => {
      const ghost = Decoration.widget({ widget: new Ghost(state.field(field)), side: 1 });
      return Decoration.set(state.field(field) ? [ghost.range(state.selection.main.head)] : []);
    }),
});

const isOn = () =>
  setup.peek()?.model.fills_in_middle && settings.peek().ghost_text && !running.peek();

/** @param {EditorView} view @param {string} path */
async function ask(view, path) {
  const { doc, selection } = view.state;
  const { head } = selection.main;
  /** @param {number} from @param {number} to */
  const slice = (from, to) => doc.sliceString(Math.max(0, from), to).replace(/\p{Surrogate}/gu, "");
  const around = {
    path,
    before: slice(head - CONTEXT_CHARACTERS, head),
    after: slice(head, head + CONTEXT_CHARACTERS),
  };
  const { text } = await post("editor/ghost", around).catch(() => ({ text: "" })); // It gave way.
  if (text && view.state.doc === doc && view.state.selection.eq(selection))
    view.dispatch({ effects: suggest.of(text) });
}

/** @param {string} path */
const asking = (path) =>
  ViewPlugin.define((view) => {
    let timer = 0;
    return {
      update(/** @type {ViewUpdate} */ { transactions }) {
        if (!transactions.some((each) => each.isUserEvent("input"))) return;
        clearTimeout(timer);
        if (isOn()) timer = setTimeout(() => ask(view, path), PAUSE_MS);
      },
      destroy: () => clearTimeout(timer),
    };
  });

/** @param {(view: EditorView, text: string) => void} act */
const whenShown = (act) => (/** @type {EditorView} */ view) => {
  const text = view.state.field(suggestion);
  if (text) act(view, text);
  return Boolean(text);
};

/** @param {string} path */
export const ghostText = (path) => [
  suggestion,
  asking(path),
  Prec.high(
    keymap.of([
      {
        key: "Tab",
        run: whenShown((view, text) => view.dispatch(view.state.replaceSelection(text))),
      },
      { key: "Escape", run: whenShown((view) => view.dispatch({ effects: suggest.of("") })) },
    ]),
  ),
];
