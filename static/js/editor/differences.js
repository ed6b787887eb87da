// Comparing the editor's text with the disk's.
import { diff } from "@codemirror/merge";
import { diffConfig } from "../ui/diff.js";

/** The smallest changes that turn one text into the other. @param {string} before @param {string} after */
export const changesBetween = (before, after) =>
  diff(before, after, diffConfig).map(({ fromA, toA, fromB, toB }) => ({
    from: fromA,
    to: toA,
    insert: after.slice(fromB, toB),
  }));
