// What was deleted, replaced or discarded. It stays until the user erases it.

import { get, post } from "../core/api.js";
import { dateAndTime } from "../core/format.js";
import { remote } from "../core/remote.js";
import { IconButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { Problem, askToConfirm } from "../ui/forms.js";
import { html } from "../ui/html.js";

/** @typedef {{id: string, path: string, reason: string, time: number}} Trashed */

const trash = remote(async () => /** @type {Trashed[]} */ ((await get("trash")).items));

/** @param {Trashed} item */
const restore = ({ id, path }) =>
  post("trash/restore", { id }).then(trash.refresh, (error) =>
    askToConfirm({
      title: `Restore ${path}?`,
      message: `${error.message} If you go on, what is there now takes its place in this list.`,
      action: "Replace",
      submit: () => post("trash/restore", { id, replace: true }).then(trash.refresh),
    }),
  );

/** @param {Trashed} item */
const erase = ({ id, path }) =>
  askToConfirm({
    title: "Erase for good?",
    message: `${path} and its earlier versions cannot be brought back after this. A conversation that used it keeps its own copy until you delete that too.`,
    action: "Erase",
    submit: () => post("trash/erase", { ids: [id] }).then(trash.refresh),
  });

const Items = () =>
  html`<${Problem} text=${trash.problem.value} />
    ${trash.value.value?.length === 0 && html`<p class="hint">Nothing has been deleted.</p>`}
    <ul class="items">
      ${trash.value.value?.map(
        (item) => html`<li class="item-row">
          <span class="truncate" title=${item.path}>${item.path}</span><small>${item.reason}, ${dateAndTime(item.time * 1000)}</small>
          <${IconButton} icon="undo-2" label="Restore ${item.path}" onClick=${() => restore(item)} />
          <${IconButton} icon="x" label="Erase ${item.path}" onClick=${() => erase(item)} />
        </li>`,
      )}
    </ul>`;

export function openTrash() {
  trash.refresh();
  openDialog("Deleted items", () => html`<${Items} />`);
}
