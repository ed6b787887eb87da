// Formatting changes the tab's text, as one step of its Undo.
/** @import { Buffer } from "../editor/buffer.js" */
import { isolateHistory } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { hasStatus, post } from "../core/api.js";
import { messageOf } from "../core/format.js";
import { settings } from "../core/settings.js";
import { requireTrust, trusted } from "../core/trust.js";
import { changesBetween } from "../editor/differences.js";
import { toast } from "../ui/toasts.js";

/** @param {Buffer} buffer */
async function apply({ path, view, conflict, loaded }) {
  if (conflict.value || !loaded.value) return;
  const { doc } = view.state;
  const asked = { path, text: doc.toString(), indent: view.state.facet(indentUnit) };
  const { text } = await post("code/format", asked);
  if (view.state.doc !== doc) return; // What was typed meanwhile comes first.
  const changes = changesBetween(asked.text, text);
  view.dispatch({ changes, userEvent: "format", annotations: isolateHistory.of("full") });
}

/** @param {Buffer} buffer */
export async function format(buffer) {
  try {
    await apply(buffer);
  } catch (error) {
    if (!hasStatus(error, 403) || trusted.value) throw error;
    if (await requireTrust()) await apply(buffer);
  }
}

/** It is saved whatever becomes of the formatter, and no question is asked. @param {Buffer} buffer */
export async function formatOnSave(buffer) {
  if (!settings.value.format_on_save) return;
  await apply(buffer).catch((error) => {
    if (!hasStatus(error, 403) && !hasStatus(error, 404)) toast(messageOf(error));
  });
}
