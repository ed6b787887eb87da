import { actions } from "../core/registry.js";
import { view } from "../shell/layout.js";
import { ADDRESS_ID } from "./address-bar.js";
import { reload, travel } from "./frames.js";
import { canGo, page } from "./history.js";
import { canPick, picking } from "./picking.js";
import { chooseRoot } from "./root.js";
import { chooseSource } from "./source.js";

actions.push(
  { label: "Preview a page or a dev server", run: chooseSource },
  { label: "Reload the preview", run: reload, when: () => Boolean(page.value) },
  { label: "Go back in the preview", run: () => travel(-1), when: () => canGo(-1) },
  { label: "Go forward in the preview", run: () => travel(1), when: () => canGo(1) },
  {
    label: "Type an address in the preview",
    run: () => document.getElementById(ADDRESS_ID)?.focus(),
    when: () => Boolean(page.value) && view.value !== "code",
  },
  { label: "Set the site's root", run: chooseRoot },
  {
    label: "Pick an element in the preview",
    keys: "Alt-p",
    run: () => (picking.value = !picking.value),
    when: () => canPick.value,
  },
);
