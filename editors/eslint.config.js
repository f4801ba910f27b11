/** @file Lint rules for every script here. tsc finds undefined names, since it also checks the JavaScript. */

import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores([".tools", "vscode/dist"]),
  js.configs.recommended,
  typescript.configs.strict,
  { rules: { "no-undef": "off", eqeqeq: "error" } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
);
