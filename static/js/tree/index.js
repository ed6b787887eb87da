import { sideViews } from "../core/registry.js";
import { FileTree } from "./file-tree.js";

sideViews.push({
  id: "files",
  label: "Files",
  icon: "files",
  order: 1,
  keys: "Mod-Shift-e",
  Panel: FileTree,
});
