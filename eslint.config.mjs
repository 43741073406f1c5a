import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const notInNode18 = ["toSorted", "toReversed", "toSpliced"].map((property) => ({
  property,
  message: "Debian 12's Node lacks it.",
}));

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-restricted-properties": ["error", ...notInNode18] } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["client/js/examples/*/page/*.mjs"], languageOptions: { globals: globals.browser } },
  // Their functions are also run inside the page.
  { files: ["tests/web/*.mjs", "tests/bench/*.mjs"], languageOptions: { globals: globals.browser } },
  ...typescript.configs.recommendedTypeChecked.map((config) => ({ ...config, files: ["client/*/src/**/*.ts"] })),
  { files: ["client/*/src/**/*.ts"], languageOptions: { parserOptions: { projectService: true } } },
];
