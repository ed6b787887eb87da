// Pull and Push. What came of the last one stays beside the buttons.
import { signal } from "@preact/signals";
import { post } from "../core/api.js";
import { messageOf } from "../core/format.js";
import { requireTrust } from "../core/trust.js";
import { requireSaved } from "../editor/tabs.js";
import { attempt } from "../ui/attempt.js";
import { Icon, IconButton, withCode } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { announce } from "../ui/toasts.js";
import { git } from "./status.js";

const underWay = signal(/** @type {"pull" | "push" | null} */ (null));
const problem = signal("");

/** @param {"pull" | "push"} name */
export async function exchange(name) {
  if (underWay.value) return;
  problem.value = "";
  try {
    if (!(await requireTrust())) return;
    underWay.value = name;
    if (name === "pull") await requireSaved();
    announce((await post(`git/${name}`)).message);
  } catch (error) {
    problem.value = messageOf(error);
  }
  underWay.value = null;
  git.refresh();
}

/** @param {{upstream: string, ahead: number, behind: number}} props */
export function Exchange({ upstream, ahead, behind }) {
  /** @param {"pull" | "push"} name @param {string} label @param {number} count @param {string} title */
  const button = (name, label, count, title) =>
    html`<button class="button small" title=${title} aria-disabled=${Boolean(underWay.value)} onClick=${() => exchange(name)}>
      <${Icon} name=${name === "pull" ? "arrow-down" : "arrow-up"} />${label}${count > 0 && ` ${count}`}
    </button>`;
  return html`<div class="actions exchange">
      ${button("pull", "Pull", behind, upstream ? `Pull from ${upstream}` : "Pull")}
      ${button("push", "Push", ahead, upstream ? `Push to ${upstream}` : "Publish this branch")}
    </div>
    ${
      underWay.value &&
      html`<div class="exchange-note">
        <p role="status">${underWay.value === "pull" ? "Pulling…" : "Pushing…"}</p>
        <button class="button small" onClick=${() => attempt(post("git/stop"))}>Stop</button>
      </div>`
    }
    ${
      problem.value &&
      html`<div class="exchange-note">
        <p class="bad" role="alert" tabindex="0">${withCode(problem.value)}</p>
        <${IconButton} icon="x" label="Dismiss the message" onClick=${() => (problem.value = "")} />
      </div>`
    }`;
}
