import { actions, sideViews } from "../core/registry.js";
import { FileTree } from "./file-tree.js";
import { menuFor } from "./operations.js";

sideViews.push({
  id: "files",
  label: "Files",
  icon: "files",
  order: 1,
  keys: "Mod-Shift-e",
  Panel: FileTree,
});
actions.push(...menuFor());
