// What an empty folder can start with.
import { effect } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { get, post } from "../core/api.js";
import { remote } from "../core/remote.js";
import { openFile } from "../editor/tabs.js";
import { show } from "../preview/frames.js";
import { servers } from "../preview/servers.js";
import { rootEntries } from "../tree/folders.js";
import { attempt } from "../ui/attempt.js";
import { Icon } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { runFile, runScript } from "./launching.js";

/** @typedef {{name: string, title: string, description: string, icon: string}} Starter */

const offered = remote(async () => /** @type {Starter[]} */ ((await get("starters")).starters));

/** @param {string} name */
async function startWith(name) {
  const { shows, script } = await post("starters", { name });
  openFile(shows);
  if (!script) return runFile(shows);
  await runScript(script);
  previewFirstServer();
}

/** A starter's pages need their server, which may first have to be installed. */
function previewFirstServer() {
  const known = servers.value.map(({ address }) => address);
  const stop = effect(() => {
    const server = servers.value.find(({ address }) => !known.includes(address));
    if (server) queueMicrotask(() => (stop(), show(server.address)));
  });
}

export function Starters() {
  const isBare = rootEntries.value?.every(({ name }) =>
    /^\.|^(Thumbs\.db|desktop\.ini)$/.test(name),
  );
  useEffect(() => void (isBare && offered.refresh()), [isBare]);
  if (!isBare || !offered.value.value?.length) return null;
  return html`<section class="starters" aria-label="Starters">
    ${offered.value.value.map(
      ({
        name,
        title,
        description,
        icon,
      }) => html`<button onClick=${() => attempt(startWith(name))}>
        <strong><${Icon} name=${icon} />${title}</strong><span>${description}</span>
      </button>`,
    )}
  </section>`;
}
