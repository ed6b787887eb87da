import { actions } from "../core/registry.js";
import { page, reload } from "./frames.js";
import { canPick, picking } from "./picking.js";
import { chooseSource } from "./source.js";

actions.push(
  { label: "Preview a page or a dev server", run: chooseSource },
  { label: "Reload the preview", run: reload, when: () => Boolean(page.value) },
  {
    label: "Pick an element in the preview",
    keys: "Alt-p",
    run: () => (picking.value = !picking.value),
    when: () => canPick.value,
  },
);
