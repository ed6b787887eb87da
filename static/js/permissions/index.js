import { actions } from "../core/registry.js";
import { requireTrust, restricted } from "../core/trust.js";
import { attempt } from "../ui/attempt.js";
import { openDialog } from "../ui/dialog.js";
import { html } from "../ui/html.js";
import { Permissions } from "./permissions.js";
import { chooseDetached, detached } from "./reattach.js";

actions.push(
  { label: "Permissions", run: () => openDialog("Permissions", () => html`<${Permissions} />`) },
  { label: "Trust this folder", run: () => attempt(requireTrust()), when: () => restricted.value },
  {
    label: "Reattach the conversations of a moved folder",
    run: chooseDetached,
    when: () => Boolean(detached.value.value?.length),
  },
);
