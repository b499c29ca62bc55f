// Lints every JavaScript file in the repository: `npm run lint` starts from its top.

import js from "@eslint/js";
import globals from "globals";

const PARSES_HTML = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["target/", ".scratch/", "workspace/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...PARSES_HTML.map((property) => ({ property, message: "Use text, or render.js." })),
      ],
    },
  },
  { files: ["**/page/js/render.js"], rules: { "no-restricted-properties": "off" } },
  { files: ["**/e2e/*.js", "**/tests/**/*.mjs"], languageOptions: { globals: globals.node } },
  // Rust hands these to a browser, which calls their top function.
  {
    files: ["**/src/**/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-unused-vars": ["error", { vars: "local" }] },
  },
];
