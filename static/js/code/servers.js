// Which language servers there are, and what they are told with each question.
/** @import { Text } from "@codemirror/state" */
/** @import { Buffer } from "../editor/buffer.js" */
import { computed, signal } from "@preact/signals";
import { get, post } from "../core/api.js";
import { baseName } from "../core/format.js";
import { remote } from "../core/remote.js";
import { onNotice, onTopic } from "../core/socket.js";
import { requireTrust } from "../core/trust.js";
import { buffers } from "../editor/tabs.js";
import { attempt } from "../ui/attempt.js";

/**
 * @typedef {{line: number, character: number}} Position from 0
 * @typedef {"available" | "untrusted" | "installable" | "missing" | "failed"} State
 * @typedef {{name: string, extensions: string[], state: State, reason: string}} Server
 */

export const MAX_CHARACTERS = 1_000_000;

const statuses = remote(async () => /** @type {Server[]} */ ((await get("code/servers")).servers));

export const servers = computed(() => statuses.value.value ?? []);
/** Grows whenever the same text may have got other problems. */
export const revision = signal(0);
export const installing = signal(false);

/** @param {string} path */
export const extensionOf = (path) =>
  baseName(path)
    .match(/.\.([^.]+)$/)?.[1]
    .toLowerCase() ?? "";

/** @param {string} path */
export const serverFor = (path) =>
  servers.value.find(({ extensions }) => extensions.includes(extensionOf(path)));

/** The text of each tab that differs from the disk. @param {string} [except] */
export const unsaved = (except) =>
  Object.fromEntries(
    buffers.value
      .filter(({ path, dirty, view }) => {
        return dirty.value && path !== except && view.state.doc.length <= MAX_CHARACTERS;
      })
      .map(({ path, view }) => [path, view.state.doc.toString()]),
  );

/** @param {string} path @param {Text} doc */
export const described = (path, doc) => ({ path, text: doc.toString(), unsaved: unsaved(path) });

/** @param {Buffer} buffer @returns {Position} */
export function cursorOf({ view: { state } }) {
  const { head } = state.selection.main;
  const { number, from } = state.doc.lineAt(head);
  return { line: number - 1, character: head - from };
}

/** For what the user asked for, so it may ask them for trust. @param {string} path */
export const mayAsk = async (path) => serverFor(path)?.state !== "untrusted" || requireTrust();

export async function install() {
  installing.value = true;
  await attempt(post("code/install"));
  await statuses.refresh();
  installing.value = false;
}

export const restart = () => attempt(post("code/restart"));

for (const topic of ["language_servers", "permissions"])
  onTopic(topic, () => statuses.refresh().then(() => (revision.value += 1)));
onNotice("files_changed", () => (revision.value += 1));
