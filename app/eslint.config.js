/** @file Lint rules for the app and its tests. */

import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(globalIgnores(["dist", ".tools"]), js.configs.recommended, typescript.configs.recommended, {
  rules: { "no-undef": "off", eqeqeq: "error", "no-eval": "error", "@typescript-eslint/no-unused-expressions": "off" },
});
