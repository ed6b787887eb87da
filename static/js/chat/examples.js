// What an empty conversation shows.
import { setup } from "../core/project.js";
import { Icon } from "../ui/controls.js";
import { html } from "../ui/html.js";
import { focusComposer, typed } from "./outbox.js";

const EXAMPLES = [
  [
    "timer",
    "A countdown timer",
    "Make timer.html: a five-minute countdown with Start and Reset buttons.",
  ],
  [
    "globe",
    "A page for a café",
    "Make index.html: a page for a small café, with a menu and opening hours.",
  ],
  [
    "list-checks",
    "A shopping list",
    "Make list.html: a shopping list where I can add items and tick them off.",
  ],
  [
    "terminal",
    "A word counter",
    "Write count_words.py, which prints the ten most common words in a text file.",
  ],
];

/** @param {string} request */
function offer(request) {
  const own = EXAMPLES.reduce((text, example) => text.replace(example[2], ""), typed.value).trim();
  typed.value = own ? `${own}\n${request}` : request;
  focusComposer();
}

export const Examples = () =>
  html`<div class="examples">
    <div>
      <h2>What shall we build?</h2>
      <p>The model runs on ${setup.value?.model.server ? "the server that you chose" : "this computer"}. It writes while you watch, and asks before it runs a command.</p>
      ${EXAMPLES.map(
        ([icon, title, request]) => html`<button onClick=${() => offer(request)}>
          <${Icon} name=${icon} /><strong>${title}</strong><span>${request}</span>
        </button>`,
      )}
    </div>
  </div>`;
