// Comparing the editor's text with the disk's.
import { diff, unifiedMergeView } from "@codemirror/merge";
import { diffConfig } from "../ui/diff.js";

/** The smallest changes that turn one text into the other. @param {string} before @param {string} after */
export const changesBetween = (before, after) =>
  diff(before, after, diffConfig).map(({ fromA, toA, fromB, toB }) => ({
    from: fromA,
    to: toA,
    insert: after.slice(fromB, toB),
  }));

/** Shows the disk's lines above the user's wherever they differ. @param {import("@codemirror/state").Text} original */
export const conflictView = (original) =>
  unifiedMergeView({ original, diffConfig, gutter: false, mergeControls });

/** @param {"accept" | "reject"} type @param {(event: MouseEvent) => void} action */
function mergeControls(type, action) {
  if (type === "accept") return document.createElement("span"); // The user's side is already in.
  const button = document.createElement("button");
  return Object.assign(button, {
    className: "button small",
    textContent: "Take this part from disk",
    onclick: action,
  });
}
