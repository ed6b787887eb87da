// Going to a definition, to a use, or to any symbol of the project.
/** @import { Buffer } from "../editor/buffer.js" */
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, lineNumbers } from "@codemirror/view";
import { syntaxHighlighting } from "@codemirror/language";
import { useLayoutEffect, useRef } from "preact/hooks";
import { post } from "../core/api.js";
import { plural } from "../core/format.js";
import { openFile, openPane } from "../editor/tabs.js";
import { FileIcon } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { highlighter, languageOfFile } from "../ui/languages.js";
import { fuzzy, openPicker } from "../ui/picker.js";
import { toast } from "../ui/toasts.js";
import { cursorOf, described } from "./servers.js";

/**
 * @typedef {{path: string, line: number, column: number, label: string}} Place
 * @typedef {{places: Place[], libraries: Record<string, string>}} Found
 */

/** Where each jump started. @type {{path: string, line: number, column: number}[]} */
export const trail = [];

/** @param {{place: Place, text: string}} props */
function LibraryFile({ place: { path, line }, text }) {
  const ref = useRef(/** @type {Element | null} */ (null));
  useLayoutEffect(() => {
    const view = new EditorView({
      doc: text,
      parent: ref.current ?? undefined,
      extensions: [
        [lineNumbers(), highlightActiveLine(), syntaxHighlighting(highlighter)],
        languageOfFile(path)?.support ?? [],
        EditorState.readOnly.of(true),
        EditorView.contentAttributes.of({ "aria-label": `${path}, read only`, tabindex: "0" }),
      ],
    });
    const anchor = view.state.doc.line(Math.min(line, view.state.doc.lines)).from;
    const effects = EditorView.scrollIntoView(anchor, { y: "center" });
    view.dispatch({ selection: { anchor }, effects });
    view.focus();
    return () => view.destroy();
  }, [path, line]);
  return html`<div class="editor-host" ref=${ref}></div>`;
}

/** @param {Buffer} from @param {Place} place @param {Found} found */
function jump(from, place, { libraries }) {
  trail.push({ path: from.path, ...from.cursor.value });
  const text = libraries[place.path];
  if (text === undefined) return openFile(place.path, place);
  openPane({
    id: "library",
    title: `${place.path.split(/[\\/]/).at(-1)} (read only)`,
    icon: "book-open",
    Content: () => html`<${LibraryFile} place=${place} text=${text} />`,
  });
}

/** @param {Buffer} from @param {Found} found */
const options = (from, found) =>
  found.places.map((place) => ({
    label: place.label,
    detail: `${place.path}:${place.line}`,
    icon: html`<${FileIcon} path=${place.path} />`,
    run: () => jump(from, place, found),
  }));

/** @param {string} route @param {Buffer} buffer @param {object} about @returns {Promise<Found>} */
const find = (route, buffer, about) =>
  post(`code/${route}`, { ...described(buffer.path, buffer.view.state.doc), ...about });

/** @param {Buffer} buffer */
export async function goToDefinition(buffer) {
  const found = await find("definitions", buffer, { position: cursorOf(buffer) });
  const { places } = found;
  if (!places.length) return toast("No definition was found.");
  if (places.every(({ path }) => path === places[0].path)) return jump(buffer, places[0], found);
  openPicker(plural(places.length, "definition"), fuzzy(options(buffer, found)));
}

/** @param {Buffer} buffer */
export async function findReferences(buffer) {
  const found = await find("references", buffer, { position: cursorOf(buffer) });
  if (!found.places.length) return toast("No references were found.");
  openPicker(plural(found.places.length, "reference"), fuzzy(options(buffer, found)));
}

/** @param {Buffer} buffer */
export function goToSymbol(buffer) {
  openPicker("Go to a symbol in the project", async (query) =>
    query ? options(buffer, await find("symbols", buffer, { query })) : [],
  );
}

export function goBack() {
  const place = trail.pop();
  if (place) openFile(place.path, place);
}
