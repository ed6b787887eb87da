// An agent's write that met the user's edit in the same place. The user's stands until they choose.

/** @import { Overlap } from "./turns.js" */
import { signal } from "@preact/signals";
import { get } from "../core/api.js";
import { closePane, openPane, requireSaved } from "../editor/tabs.js";
import { attempt } from "../ui/attempt.js";
import { Icon } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { changeFiles, conversationRoute, review } from "./turns.js";

const SIDES = /** @type {const} */ ([
  ["mine", "Yours"],
  ["agent", "The agent's"],
  ["both", "Both"],
]);

/** @param {Overlap} overlap */
async function openOverlap({ id, path }) {
  const route = conversationRoute(`overlaps/${id}`);
  await requireSaved();
  /** @type {{version: string | null, clashes: {line: number, mine: string, agent: string}[]}} */
  const { version, clashes } = await get(route);
  const choices = signal(clashes.map(() => "mine"));
  /** @param {string[] | null} chosen */
  const settle = (chosen) =>
    attempt(changeFiles(route, { choices: chosen, version }).then(() => closePane("overlap")));
  const Content = () => html`<div class="review">
    <p>You and the agent changed the same lines of <code>${path}</code>. Its other changes come along when you apply.</p>
    ${clashes.map(
      (clash, number) => html`<fieldset class="clash">
        <legend>Near line ${clash.line}</legend>
        ${SIDES.map(
          ([side, label]) => html`<label>
            <input type="radio" name="clash-${number}" checked=${choices.value[number] === side} onChange=${() => (choices.value = choices.value.with(number, side))} />
            ${label}${side !== "both" && html`<pre>${clash[side] || "(nothing)"}</pre>`}
          </label>`,
        )}
      </fieldset>`,
    )}
    <div class="actions">
      <button class="button primary" onClick=${() => settle(choices.value)}>Apply</button>
      <button class="button" onClick=${() => settle(null)}>Leave the file as it is</button>
    </div>
  </div>`;
  openPane({ id: "overlap", title: "Conflict", icon: "git-merge", Content });
}

export const Overlaps = () =>
  review.value.value?.overlaps
    .filter(({ ending }) => !ending)
    .map(
      (overlap) => html`<div class="banner warning" role="status">
        <${Icon} name="git-merge" />
        <p>The agent's edit of <strong>${overlap.path}</strong> overlaps yours. Yours was kept.</p>
        <button class="button small" onClick=${() => attempt(openOverlap(overlap))}>Compare</button>
      </div>`,
    );
