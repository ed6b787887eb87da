// Renaming across files. It is made on the disk, and undone as a replace in the project is.
/** @import { Buffer } from "../editor/buffer.js" */
import { post } from "../core/api.js";
import { plural } from "../core/format.js";
import { projectKey, remembered } from "../core/storage.js";
import { requireSaved } from "../editor/tabs.js";
import { attempt } from "../ui/attempt.js";
import { askForText } from "../ui/forms.js";
import { announce, toast } from "../ui/toasts.js";
import { cursorOf } from "./servers.js";

/** @typedef {{path: string}[]} Changes */

/** The files of each rename that Undo has yet to restore. */
export const renames = remembered(
  projectKey("renames"),
  /** @type {Changes[]} */ ([]),
  sessionStorage,
);

/** @param {Buffer} buffer */
export function askToRename(buffer) {
  const { state } = buffer.view;
  const word = state.wordAt(state.selection.main.head);
  if (!word) return toast("Put the cursor on a name first.");
  const old = state.sliceDoc(word.from, word.to);
  /** @param {string} name */
  async function submit(name) {
    if (name === old) return;
    await requireSaved();
    const asked = { path: buffer.path, position: cursorOf(buffer), old, name };
    const { changes, left } = await post("code/rename", asked);
    renames.value = [...renames.value, changes];
    const rest = left ? ` The word ${old} still stands in ${plural(left, "place")}.` : "";
    announce(`Renamed ${old} to ${name} in ${plural(changes.length, "file")}.${rest}`, () =>
      attempt(undoRename(changes)),
    );
  }
  askForText({ title: `Rename ${old}`, label: "New name", action: "Rename", initial: old, submit });
}

/** A file that could not be restored stays, to be tried again. @param {Changes} [changes] */
export async function undoRename(changes = renames.value.at(-1) ?? []) {
  await requireSaved();
  const { failures, left } = await post("search/undo", { changes });
  const rest = changes.filter(({ path }) => left.includes(path));
  renames.value = renames.value
    .map((each) => (each === changes ? rest : each))
    .filter((each) => each.length);
  failures.forEach(toast);
}
