// History follows a folder that is moved on its disk. After any other move, it is offered here.
import { get, post } from "../core/api.js";
import { conversations } from "../core/project.js";
import { remote } from "../core/remote.js";
import { onConnected } from "../core/socket.js";
import { projectKey, remembered, unsavedPrefix } from "../core/storage.js";
import { attempt } from "../ui/attempt.js";
import { Icon, IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { fuzzy, openPicker } from "../ui/picker.js";

/** @typedef {{id: string, key: string, holds_work: boolean, path: string, likely: boolean, request: string}} Detached */

/** @param {Detached} state */
const isWorthOffering = ({ key, holds_work }) =>
  holds_work || Object.keys(localStorage).some((each) => each.startsWith(unsavedPrefix(key)));

export const detached = remote(async () =>
  /** @type {Detached[]} */ ((await get("folders/detached")).detached).filter(isWorthOffering),
);
const declined = remembered(projectKey("declined-history"), /** @type {string[]} */ ([]));
onConnected(detached.refresh);

/** @param {string} id */
const reattach = (id) => attempt(post("folders/reattach", { id }).then(() => location.reload()));

export function chooseDetached() {
  const options = (detached.value.value ?? []).map(({ id, path, request }) => ({
    label: path || "An unknown folder",
    detail: request,
    run: () => reattach(id),
  }));
  openPicker("Where was this folder before?", fuzzy(options));
}

export function ReattachBanner() {
  const offer = detached.value.value?.find(
    ({ id, likely }) => likely && !declined.value.includes(id),
  );
  if (!offer || conversations.value.length) return null;
  return html`<div class="banner accent reattach" role="status">
    <${Icon} name="link" />
    <p>
      An earlier folder at <strong>${offer.path}</strong> left conversations, deleted items or
      unsaved text. Is this the same project?
    </p>
    <button class="button small" onClick=${() => reattach(offer.id)}>Reattach them</button>
    <${IconButton} icon="x" label="No, it is another" onClick=${() => (declined.value = [...declined.value, offer.id])} />
  </div>`;
}
