/** @file Declarations, and the statements of their bodies. */

import { commaList, labelledName, lines, separated } from "./shapes.js";

/** @type {RuleBuilders<string, never>} */
export const statements = {
  source_file: ($) =>
    lines($, choice($.book, $.use, $._declaration, $.character, $.test, $.amend, $.replace, $.remove)),

  book: ($) => seq("book", field("name", $.book_name), optional(field("label", $.text))),
  use: ($) => seq("use", choice($.book_name, $.text)),
  book_name: ($) => prec.right(separated(".", $.identifier)),

  amend: ($) => seq("amend", $._declaration),
  replace: ($) => seq("replace", $._declaration),
  remove: ($) => seq("remove", field("kind", $._kind_name), field("name", $.identifier)),

  _declaration: ($) =>
    choice(
      seq(optional($._name_follows), $.value),
      $.levels,
      $.kind,
      $.entry,
      $.rule,
      $.input,
      $.choice,
      $.function,
      $.section,
      $.action,
      $.entries,
      $.table,
      $.grid,
    ),

  levels: ($) => seq("levels", $._expression),
  value: ($) => seq(labelledName($), choice(seq($._annotation, optional($._formula)), $._formula)),
  input: ($) => seq("input", $._slot, optional($._formula)),
  option: ($) => seq("option", $._slot, optional($._formula)),
  choice: ($) => seq("choice", $._slot, optional($.body)),
  _slot: ($) =>
    seq(
      labelledName($),
      optional($._annotation),
      optional(choice($.each_level, $.each_pick)),
      optional("now"),
      optional($.allowed),
    ),
  each_level: () => seq("each", "level"),
  each_pick: () => seq("each", "pick"),
  allowed: ($) => seq("in", $._expression),
  _annotation: ($) => seq(":", field("type", $._type)),
  _formula: ($) => seq("=", field("formula", $._expression)),

  _type: ($) => choice($._kind_name, $.character_type, $.list_type, $.optional_type),
  _kind_name: ($) => alias($.identifier, $.type_name),
  character_type: ($) => seq($._kind_name, "(", choice($.book_name, $.text), ")"),
  list_type: ($) => seq("[", $._type, "]"),
  optional_type: ($) => seq($._type, "?"),

  kind: ($) =>
    seq(
      "kind",
      field("name", $._kind_name),
      optional(field("label", $.text)),
      optional(seq("is", field("parent", $._kind_name))),
      optional(seq("=", optional("|"), separated("|", $.listed_entry))),
      optional($.body),
    ),
  listed_entry: ($) => labelledName($),
  entry: ($) =>
    seq(field("kind", choice($._kind_name, alias("action", $.type_name))), labelledName($), optional($.body)),
  rule: ($) => seq("rule", labelledName($), optional($.body)),

  function: ($) => seq("fn", labelledName($), $.parameters, optional($._annotation), $._formula),
  parameters: ($) => seq("(", commaList($.parameter), ")"),
  parameter: ($) => seq(field("name", $.identifier), $._annotation),

  body: ($) => seq("{", lines($, $._member), "}"),
  _member: ($) =>
    choice(
      seq(optional($._name_follows), choice($.value, $.effect)),
      $.input,
      $.option,
      $.let,
      $.table,
      $.raise,
      $.cap,
      $.grant,
      $.for,
      $.require,
      $.warn,
      $.remove_part,
      $.action,
      $.choice,
      alias($.amended_member, $.amend),
    ),
  amended_member: ($) => seq("amend", choice($.action, $.choice)),
  let: ($) => seq("let", labelledName($), optional($._annotation), $._formula),
  effect: ($) =>
    seq(
      field("target", $._operand),
      field("operator", $._effect_operator),
      field("amount", $._expression),
      optional(seq("as", field("bonus", choice($.identifier, $.qualified_name)))),
      optional($.when),
    ),
  _effect_operator: () => choice(":=", "+=", alias(/[-−–]=/, "-="), alias(/[*×]=/, "*=")),
  raise: ($) => seq("raise", field("target", $._operand), "to", $._expression, optional($.when)),
  cap: ($) => seq("cap", field("target", $._operand), "at", $._expression, optional($.when)),
  grant: ($) => seq("grant", separated(",", $._expression), optional($._last_comma), optional($.when)),
  when: ($) => seq("when", $._expression),
  for: ($) => seq($._clauses, $.body),
  require: ($) =>
    seq("require", optional($.each_level), $._expression, optional(seq("else", field("message", $._expression)))),
  warn: ($) => seq("warn", field("message", $._expression), optional($.when)),
  remove_part: ($) => seq("remove", choice("require", seq("effect", field("target", $._operand)))),

  section: ($) => seq("section", labelledName($), optional("apart"), optional($.when), optional($.section_body)),
  section_body: ($) => seq("{", lines($, choice($.show, alias($.section_for, $.for))), "}"),
  section_for: ($) => seq($._clauses, $.section_body),
  show: ($) =>
    seq(
      "show",
      optional(seq(field("rows", $._expression), optional(field("label", $.text)), ":")),
      separated(",", choice($.shown, $.button)),
      optional(choice($._last_comma, seq(optional(","), $.when))),
    ),
  shown: ($) =>
    prec(
      1,
      seq(
        // Where no action follows, `do` is the name of a value.
        choice($._expression, alias("do", $.identifier)),
        optional(field("label", $.text)),
        optional(choice("signed", "percent", "decimal")),
        optional(seq("of", field("maximum", $._expression))),
        optional(seq("rolls", field("dice", $._expression))),
      ),
    ),

  character: ($) => seq("character", labelledName($), optional($.character_body)),
  test: ($) =>
    seq("test", field("title", $.text), optional(seq("for", field("character", $.identifier))), $.character_body),
  character_body: ($) =>
    seq("{", lines($, choice(seq(optional($._name_follows), $.setting), $._line_with_keyword)), "}"),
  _line_with_keyword: ($) => choice($.let, $.level, $.now, $.expect, $.do),
  setting: ($) => seq(field("target", $._operand), choice("=", $._effect_operator), $._expression),
  level: ($) => seq("level", $._expression, $.character_body),
  now: ($) => seq("now", $.character_body),
  expect: ($) =>
    seq(
      "expect",
      choice("legal", seq(choice("illegal", "said", "refused", "warned"), optional($.text)), $._expression),
    ),
};
