// The project's terminals. The server owns them; a screen is made when one is first looked at.
import { computed, effect, signal } from "@preact/signals";
import { get, post } from "../core/api.js";
import { messageOf } from "../core/format.js";
import { remote } from "../core/remote.js";
import { onTopic } from "../core/socket.js";
import { projectKey, remembered } from "../core/storage.js";
import { requireTrust } from "../core/trust.js";
import { toast } from "../ui/toasts.js";
import { Screen, prepareScreens } from "./screen.js";

const listed = remote(
  async () => /** @type {{id: string, name: string}[]} */ ((await get("terminals")).terminals),
);
/** null until the server has answered. */
export const terminals = listed.value;
export const chosenId = remembered(projectKey("terminal"), "", sessionStorage);
export const activeId = computed(
  () => (terminals.value?.find(({ id }) => id === chosenId.value) ?? terminals.value?.at(-1))?.id,
);
/** Asks the visible screen to take the keys. */
export const wantsFocus = signal(false);
export const focusTerminal = () => (wantsFocus.value = true);

/** @type {Map<string, Screen>} */
const screens = new Map();

/** @param {string} id */
export async function screenOf(id) {
  await prepareScreens();
  if (!screens.has(id) && terminals.value?.some((each) => each.id === id))
    screens.set(id, new Screen(id));
  return screens.get(id);
}

effect(() => {
  const open = terminals.value;
  for (const [id, screen] of screens) {
    if (!open || open.some((each) => each.id === id)) continue;
    if (screen.element.contains(document.activeElement)) focusTerminal();
    screen.close();
    screens.delete(id);
  }
});

/** Makes it the one that the panel shows. @param {string} id */
export async function showTerminal(id) {
  chosenId.value = id;
  await listed.refresh();
}

/** @type {Promise<void> | null} */
let opening = null;

/** Trusting the folder makes the panel open one too, so a second request joins the first. */
export const openTerminal = () => (opening ??= open().finally(() => (opening = null)));

async function open() {
  try {
    if (!(await requireTrust())) return;
    await showTerminal((await post("terminals")).id);
  } catch (error) {
    toast(messageOf(error));
  }
}

/** @param {string} id */
export const closeTerminal = (id) =>
  post(`terminals/${id}/close`).catch((error) => toast(messageOf(error)));

onTopic("terminals", listed.refresh);
