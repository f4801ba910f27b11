/** @file Lint rules for the pages' scripts and their tests. tsc finds undefined names, since it checks them too. */

import js from "@eslint/js";
import { defineConfig } from "eslint/config";

export default defineConfig(js.configs.recommended, {
  rules: { "no-undef": "off", eqeqeq: "error", "no-var": "error", "prefer-const": "error", "no-eval": "error" },
});
