import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["client/js/examples/*/page/*.mjs"], languageOptions: { globals: globals.browser } },
  // Their functions are also run inside the page.
  { files: ["tests/web/*.mjs", "tests/bench/*.mjs"], languageOptions: { globals: globals.browser } },
  ...typescript.configs.recommendedTypeChecked.map((config) => ({ ...config, files: ["client/*/src/**/*.ts"] })),
  { files: ["client/*/src/**/*.ts"], languageOptions: { parserOptions: { projectService: true } } },
];
