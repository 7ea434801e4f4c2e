import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist", "vm"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error" } },
  { files: ["**/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["tests/*"], languageOptions: { globals: globals.browser } },
  { files: ["src/examples/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["src/**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
);
