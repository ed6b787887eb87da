// Says which of webide's own files were damaged or not understood, until that is dismissed.

import { get, post } from "../core/api.js";
import { remote } from "../core/remote.js";
import { onTopic } from "../core/socket.js";
import { attempt } from "../ui/attempt.js";
import { Icon, IconButton } from "../ui/controls.js";
import { html } from "../ui/html.js";

const problems = remote(async () => /** @type {string[]} */ ((await get("side-files")).problems));

/** @param {string} problem */
const dismiss = (problem) =>
  attempt(post("side-files/dismiss", { problems: [problem] }).then(problems.refresh));

export const SideFileProblems = () =>
  problems.value.value?.map(
    (problem) => html`<div class="banner" role="alert" key=${problem}>
      <${Icon} name="circle-alert" class="bad" />
      <p style="overflow-wrap: anywhere">${problem}</p>
      <${IconButton} icon="x" label="Dismiss" onClick=${() => dismiss(problem)} />
    </div>`,
  );

onTopic("settings", problems.refresh);
