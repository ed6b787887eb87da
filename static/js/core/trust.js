// Whether the folder's own code may run, and the one question that allows it.
import { computed } from "@preact/signals";
import { openDialog } from "../ui/dialog.js";
import { DialogForm } from "../ui/forms.js";
import { html } from "../ui/html.js";
import { get, post, session } from "./api.js";
import { remote } from "./remote.js";
import { onNotice, onTopic } from "./socket.js";
import { throttle } from "./timing.js";

const INTERVAL_MS = 3_000;

const trust = remote(
  async () => /** @type {{trusted: boolean, consequences: string}} */ (await get("trust")),
);

/** Both are false until the server has answered. */
export const trusted = computed(() => trust.value.value?.trusted === true);
export const restricted = computed(() => trust.value.value?.trusted === false);

/** @returns {Promise<boolean>} whether the folder is trusted, after asking if it was not */
export async function requireTrust() {
  const { trusted, consequences } = await get("trust");
  trust.value.value = { trusted, consequences };
  return trusted || new Promise((answer) => ask(consequences, answer));
}

/** @param {string} consequences @param {(trusted: boolean) => void} answer */
function ask(consequences, answer) {
  const submit = async () => (trust.value.value = await post("trust"));
  openDialog(
    "Do you trust this folder?",
    (
      close,
    ) => html`<${DialogForm} action="Trust this folder" cancel="Stay restricted" ...${{ submit, close }}>
      <p class="trust-path"><code>${session.root}</code></p>
      <p>${consequences}</p>
      <p>Until then you can read, edit, search, chat and use the preview.</p>
    <//>`,
  ).addEventListener("close", () => answer(trusted.value));
}

onTopic("permissions", trust.refresh);
onNotice("files_changed", throttle(trust.refresh, INTERVAL_MS)); // They may be a clone.
addEventListener("focus", trust.refresh); // Another webide may have changed it.
