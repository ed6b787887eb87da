import { computed } from "@preact/signals";
import { actions, sideViews } from "../core/registry.js";
import { attempt } from "../ui/attempt.js";
import { GitPanel, chooseBranch } from "./git-panel.js";
import { git } from "./status.js";

sideViews.push({
  id: "git",
  label: "Git",
  icon: "git-branch",
  order: 3,
  keys: "Mod-Shift-g",
  Panel: GitPanel,
  badge: computed(() => git.value.value?.total ?? 0),
});
actions.push({
  label: "Switch branch",
  run: () => attempt(chooseBranch()),
  when: () => git.value.value?.state === "ready",
});
