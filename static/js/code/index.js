/** @import { Buffer } from "../editor/buffer.js" */
import { EditorView } from "@codemirror/view";
import { computed } from "@preact/signals";
import {
  actions,
  beforeSaving,
  bottomViews,
  editorBanners,
  editorExtensions,
} from "../core/registry.js";
import { activeBuffer, buffers } from "../editor/tabs.js";
import { attempt } from "../ui/attempt.js";
import { assists } from "./assists.js";
import { diagnostics } from "./diagnostics.js";
import { format, formatOnSave } from "./formatting.js";
import { findReferences, goBack, goToDefinition, goToSymbol, trail } from "./navigation.js";
import { Offer } from "./offers.js";
import { ProblemsPanel } from "./problems-panel.js";
import { problems } from "./problems.js";
import { askToRename, renames, undoRename } from "./renaming.js";
import { install, mayAsk, restart, serverFor, servers } from "./servers.js";

/** @typedef {(buffer: Buffer) => unknown} Act */

/** @param {string} label @param {string} keys @param {Act} act */
const onFile = (label, keys, act) => ({
  label,
  keys,
  when: () => Boolean(activeBuffer.value),
  run: () => activeBuffer.value && attempt(Promise.resolve(activeBuffer.value).then(act)),
});

/** @param {Act} act @returns {(buffer: Buffer) => Promise<unknown>} */
const served = (act) => async (buffer) => (await mayAsk(buffer.path)) && act(buffer);

/** @param {string} path */
const clickToDefinition = (path) =>
  EditorView.domEventHandlers({
    click({ ctrlKey, metaKey }, view) {
      const buffer = buffers.value.find((each) => each.view === view);
      const isMeant = (ctrlKey || metaKey) && view.state.selection.main.empty;
      if (buffer && isMeant && serverFor(path)) attempt(served(goToDefinition)(buffer));
    },
  });

editorExtensions.push(diagnostics, assists, clickToDefinition);
editorBanners.push(Offer);
beforeSaving.push(formatOnSave);
bottomViews.push({
  id: "problems",
  label: "Problems",
  icon: "circle-alert",
  order: 2,
  keys: "Mod-Shift-m",
  Panel: ProblemsPanel,
  badge: computed(() => problems.value.length),
});
actions.push(
  onFile("Go to the definition", "F12", served(goToDefinition)),
  onFile("Find the references", "Shift-F12", served(findReferences)),
  onFile("Go to a symbol in the project", "Alt-t", served(goToSymbol)),
  { label: "Go back from a definition", keys: "Alt-b", when: () => trail.length > 0, run: goBack },
  onFile("Rename the symbol", "F2", served(askToRename)),
  {
    label: "Undo the last rename",
    when: () => renames.value.length > 0,
    run: () => attempt(undoRename()),
  },
  onFile("Format the file", "Alt-Shift-f", format),
  { label: "Restart the language servers", run: restart },
  {
    label: "Install the language servers for the web, and Prettier",
    when: () => servers.value.some(({ state }) => state === "installable"),
    run: install,
  },
);
