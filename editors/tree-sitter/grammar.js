/** @file The tree-sitter grammar of the rules language. It accepts some things that the compiler refuses. */
/// <reference types="tree-sitter-cli/dsl" />

import { actions } from "./grammar/actions.js";
import { expressions } from "./grammar/expressions.js";
import { statements } from "./grammar/statements.js";
import { tables } from "./grammar/tables.js";
import { tokens } from "./grammar/tokens.js";

export default grammar({
  name: "rules",
  // src/scanner.c finds these by looking ahead.
  externals: ($) => [$._statement_end, $._name_follows, $._last_comma],
  extras: ($) => [/[\s\u00A0\u2000-\u200B\u202F\u3000\uFEFF]/, $.doc_comment, $.comment],
  word: ($) => $.identifier,
  rules: { ...statements, ...actions, ...tables, ...expressions, ...tokens },
});
