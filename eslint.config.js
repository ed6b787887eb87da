import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/vendor/", ".venv/", "dist/", "test-results/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "prefer-const": "error",
      "max-lines": ["error", 300],
      "max-lines-per-function": ["error", { max: 50, skipComments: true }],
      // Text from a user, a file or a model stays text: markup is built by Preact alone.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
  { files: ["static/*.js"], languageOptions: { sourceType: "script" } },
  {
    files: ["scripts/*.mjs", "webide/checks/tests/guest/*.{cjs,mjs}"],
    languageOptions: { globals: globals.node },
  },
];
