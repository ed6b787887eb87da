import { computed } from "@preact/signals";
import { actions, sideViews } from "../core/registry.js";
import { activeBuffer } from "../editor/tabs.js";
import { showSideView } from "../shell/layout.js";
import { attempt } from "../ui/attempt.js";
import { GitPanel, chooseBranch } from "./git-panel.js";
import { showHistory } from "./history.js";
import { exchange } from "./remotes.js";
import { git, hasRepository } from "./status.js";

sideViews.push({
  id: "git",
  label: "Git",
  icon: "git-branch",
  order: 3,
  keys: "Mod-Shift-g",
  Panel: GitPanel,
  badge: computed(() => git.value.value?.total ?? 0),
});

/** @param {"pull" | "push"} name */
const inThePanel = (name) => () => (showSideView("git"), exchange(name));

actions.push(
  { label: "Switch branch", run: () => attempt(chooseBranch()), when: hasRepository },
  { label: "Pull", run: inThePanel("pull"), when: hasRepository },
  { label: "Push", run: inThePanel("push"), when: hasRepository },
  { label: "Show the project's history", run: () => showHistory(), when: hasRepository },
  {
    label: "Show the file's history",
    run: () => showHistory(activeBuffer.value?.path),
    when: () => hasRepository() && Boolean(activeBuffer.value),
  },
);
