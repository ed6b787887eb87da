// The settings page. Its form is the JSON Schema of webide/settings, and each change saves at once.
import { useSignal } from "@preact/signals";
import { get, post } from "../core/api.js";
import { messageOf } from "../core/format.js";
import { actions } from "../core/registry.js";
import { settings } from "../core/settings.js";
import { Permissions } from "../permissions/permissions.js";
import { openDialog } from "../ui/dialog.js";
import { html } from "../ui/html.js";
import { toast } from "../ui/toasts.js";

/**
 * @typedef {{type?: string, enum?: string[], format?: string}} Kind
 * @typedef {Kind & {name: string, title: string, description?: string, anyOf?: Kind[]}} Field
 */

/** @param {{field: Field, save: (value: unknown) => void} & Record<string, unknown>} props */
function Control({ field, save, ...rest }) {
  const kind = field.anyOf?.[0] ?? field;
  const value = settings.value[field.name];
  /** @param {{currentTarget: HTMLInputElement}} event */
  const onChange = ({ currentTarget: input }) =>
    save(kind.type === "boolean" ? input.checked : input.value.trim() || null);
  if (kind.type === "boolean")
    return html`<input type="checkbox" checked=${value} onChange=${onChange} ...${rest} />`;
  if (kind.enum) {
    return html`<select value=${value} onChange=${onChange} ...${rest}>
      ${kind.enum.map((choice) => html`<option>${choice}</option>`)}
    </select>`;
  }
  return html`<input type=${kind.format === "time" ? "time" : "text"} defaultValue=${value ?? ""} onChange=${onChange} ...${rest} />`;
}

/** @param {{field: Field}} props */
function Setting({ field }) {
  const refusal = useSignal("");
  const id = `setting-${field.name}`;
  /** @param {unknown} value */
  async function save(value) {
    try {
      settings.value = (await post("settings", { [field.name]: value })).values;
      refusal.value = "";
    } catch (error) {
      refusal.value = `Not saved. ${messageOf(error)}`;
    }
  }
  return html`<div class="setting">
    <label for=${id}>${field.title}</label>
    <${Control} field=${field} save=${save} id=${id} aria-describedby="${id}-about ${id}-refusal"
      aria-invalid=${Boolean(refusal.value)} />
    <p id="${id}-about">${field.description}</p>
    ${refusal.value && html`<p id="${id}-refusal" role="alert">${refusal.value}</p>`}
  </div>`;
}

export async function openSettings() {
  try {
    /** @type {{groups: {title: string, fields: Field[]}[]}} */
    const { groups } = await get("settings/form");
    openDialog("Settings", () => [
      ...groups.map(
        ({ title, fields }) => html`<section class="settings">
          <h3>${title}</h3>
          ${fields.map((field) => html`<${Setting} field=${field} />`)}
        </section>`,
      ),
      html`<${Permissions} />`,
    ]);
  } catch (error) {
    toast(messageOf(error));
  }
}

actions.push({ label: "Open the settings", keys: "Mod-,", run: openSettings });
