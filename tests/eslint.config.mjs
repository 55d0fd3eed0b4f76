// The rules for the review page's script. `npx eslint` alone brings no plugin, so they are named here.
const mistakes = [
  "array-callback-return", "eqeqeq", "no-const-assign", "no-constant-binary-expression",
  "no-constant-condition", "no-dupe-keys", "no-redeclare", "no-self-assign", "no-self-compare", "no-shadow",
  "no-undef", "no-unreachable", "no-unsafe-optional-chaining", "no-unused-vars", "no-var", "prefer-const",
  "use-isnan", "valid-typeof", "no-eval", "no-implied-eval", "no-new-func",
];
// Names and comments come from users' files, so nothing may be parsed as markup.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "write", "writeln"];

export default [
  {
    files: ["src/**/*.js"],
    languageOptions: { ecmaVersion: 2021, sourceType: "script", globals: { document: "readonly" } },
    rules: {
      ...Object.fromEntries(mistakes.map((name) => [name, "error"])),
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property }))],
    },
  },
];
