/** @file The tree-sitter grammar of the rules language. It may accept more than the compiler, never less. */
/// <reference types="tree-sitter-cli/dsl" />

import { expressions } from "./grammar/expressions.js";
import { statements } from "./grammar/statements.js";
import { tables } from "./grammar/tables.js";
import { tokens } from "./grammar/tokens.js";

export default grammar({
  name: "rules",
  // Both are empty tokens, which src/scanner.c finds by looking ahead.
  externals: ($) => [$._statement_end, $._name_follows],
  extras: ($) => [/[\s\u00A0\u2000-\u200B\u202F\u3000\uFEFF]/, $.doc_comment, $.comment],
  word: ($) => $.identifier,
  rules: { ...statements, ...tables, ...expressions, ...tokens },
});
