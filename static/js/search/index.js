import { actions, sideViews } from "../core/registry.js";
import { showSideView } from "../shell/layout.js";
import { SearchPanel, focusSearch } from "./search-panel.js";

function show() {
  showSideView("search");
  focusSearch();
}

sideViews.push({ id: "search", label: "Search", icon: "search", order: 2, Panel: SearchPanel });
actions.push(
  { label: "Search the project", keys: "Mod-Shift-f", run: show },
  { label: "Replace in the project", keys: "Mod-Shift-h", run: show },
);
