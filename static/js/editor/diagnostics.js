// The agent's own syntax checks, run on the text as it is typed.

/** @import { Problem } from "../core/protocol.js" */
import { lintGutter, lintKeymap, linter } from "@codemirror/lint";
import { keymap } from "@codemirror/view";
import { post } from "../core/api.js";
import { fix } from "../preview/fix-this.js";

const MAX_CHECKED_CHARACTERS = 1_000_000;

/** @param {string} path */
export const diagnostics = (path) => [
  lintGutter(),
  keymap.of(lintKeymap),
  linter(async ({ state: { doc } }) => {
    if (doc.length > MAX_CHECKED_CHARACTERS) return [];
    /** @type {{problems: Problem[]}} */
    const { problems } = await post("editor/check", { path, text: doc.toString() }).catch(() => ({
      problems: [],
    }));
    return problems.map(({ message, line }) => {
      const { from, to, text, number } = doc.line(Math.min(line ?? 1, doc.lines));
      const apply = () => fix({ path, line: number, evidence: message });
      return {
        from: from + text.length - text.trimStart().length,
        to,
        message,
        severity: /** @type {const} */ ("error"),
        actions: [{ name: "Fix this", apply }],
      };
    });
  }),
];
