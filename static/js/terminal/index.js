import { actions, bottomViews } from "../core/registry.js";
import { showBottomView } from "../shell/layout.js";
import { TerminalPanel } from "./terminal-panel.js";
import { focusTerminal, openTerminal } from "./terminals.js";

bottomViews.push({
  id: "terminal",
  label: "Terminal",
  icon: "terminal",
  order: 1,
  Panel: TerminalPanel,
});

actions.push(
  {
    label: "Go to the terminal",
    keys: "Mod-`",
    run: () => {
      showBottomView("terminal");
      focusTerminal();
    },
  },
  {
    label: "New terminal",
    run: async () => {
      await openTerminal();
      focusTerminal();
      showBottomView("terminal");
    },
  },
);
