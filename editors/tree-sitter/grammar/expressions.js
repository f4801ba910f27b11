/** @file Formulas. */

import { commaList, minus } from "./shapes.js";

/** How tightly each operator binds. */
export const TIGHTNESS = {
  branch: 1,
  or: 2,
  and: 3,
  not: 4,
  comparison: 5,
  fallback: 6,
  range: 7,
  sum: 8,
  product: 9,
  sign: 10,
  power: 11,
};

/** @type {RuleBuilders<string, never>} */
export const expressions = {
  _expression: ($) => choice($._operand, $.unary, $.binary, $.range, $.if_then_else, $.let_then),

  _operand: ($) =>
    choice(
      $.identifier,
      $.qualified_name,
      $.character_from,
      $.number,
      $.dice,
      $.text,
      $.boolean,
      $.none,
      $.pronoun,
      $.list,
      $.parenthesized,
      $.counted_dice,
      $.field_access,
      $.index,
      $.call,
    ),

  unary: ($) =>
    choice(
      prec(TIGHTNESS.sign, seq(choice("+", minus()), $._expression)),
      prec(TIGHTNESS.not, seq("not", $._expression)),
    ),
  binary: ($) => {
    /** @param {RuleOrLiteral} operator */
    const around = (operator) =>
      seq(field("left", $._expression), field("operator", operator), field("right", $._expression));
    return choice(
      prec.right(TIGHTNESS.power, around("^")),
      prec.left(TIGHTNESS.product, around(choice(alias(/[*×]/, "*"), "/", "//"))),
      prec.left(TIGHTNESS.sum, around(choice("+", minus()))),
      prec.right(TIGHTNESS.fallback, around("??")),
      prec.left(TIGHTNESS.comparison, around(choice("==", "!=", "<", "<=", ">", ">=", "in", "is"))),
      prec.left(TIGHTNESS.and, around("and")),
      prec.left(TIGHTNESS.or, around("or")),
    );
  },
  range: ($) =>
    prec.right(TIGHTNESS.range, choice(seq($._expression, "..", optional($._expression)), seq("..", $._expression))),
  if_then_else: ($) =>
    prec.right(TIGHTNESS.branch, seq("if", $._expression, "then", $._expression, "else", $._expression)),
  let_then: ($) =>
    prec.right(
      TIGHTNESS.branch,
      seq("let", field("name", $.identifier), optional($._annotation), $._formula, "then", $._expression),
    ),

  qualified_name: ($) => seq(field("kind", $._kind_name), "::", field("name", $.identifier)),
  character_from: ($) => seq(field("name", $.identifier), "from", choice($.book_name, $.text)),
  boolean: () => choice("true", "false"),
  none: () => "none",
  pronoun: () => choice("this", "it", "previous"),
  parenthesized: ($) => seq("(", $._expression, ")"),
  counted_dice: ($) => seq($.parenthesized, $.dice),
  list: ($) => seq("[", choice($.comprehension, commaList(seq($._expression, optional($.when)))), "]"),
  field_access: ($) => seq($._operand, choice(".", "?."), field("field", $.identifier)),
  index: ($) => seq(field("indexed", $._operand), "[", commaList($._expression), "]"),
  call: ($) => seq(field("callee", $._operand), $.arguments),
  arguments: ($) => seq("(", choice($.comprehension, commaList(choice($._expression, $.named_argument))), ")"),
  named_argument: ($) => seq(field("name", $._operand), "=", $._expression),

  comprehension: ($) => seq($._expression, $._clauses, optional($.order)),
  order: ($) => seq("by", $._expression),
  _clauses: ($) => seq($.for_clause, repeat(choice($.for_clause, $.if_clause))),
  for_clause: ($) => seq("for", field("name", $.identifier), "in", $._expression),
  if_clause: ($) => seq("if", $._expression),
};
