import js from "@eslint/js";
import globals from "globals";

// Names and comments come from users' files, so nothing may be parsed as markup.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "writeln"];
const mistakes = [
  "array-callback-return", "eqeqeq", "no-eval", "no-implied-eval", "no-new-func", "no-self-compare", "no-shadow",
  "no-var", "prefer-const",
];

export default [
  { ignores: ["**/target/", "runs/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      ...Object.fromEntries(mistakes.map((name) => [name, "error"])),
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property })), { object: "document", property: "write" }],
    },
  },
  { files: ["bindings/wasm/site/*"], languageOptions: { globals: globals.worker } },
  { files: ["**/tests/**", "benches/**"], languageOptions: { globals: globals.node } },
];
