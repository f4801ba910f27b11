/** @file Actions, their lines, and the buttons of sections. */

import { commaList, labelledName, lines } from "./shapes.js";

/** @type {RuleBuilders<string, never>} */
export const actions = {
  action: ($) =>
    seq(
      "action",
      field("name", $.identifier),
      alias($.action_parameters, $.parameters),
      optional(field("label", $.text)),
      $.action_body,
    ),
  action_parameters: ($) => seq("(", commaList(alias($.action_parameter, $.parameter)), ")"),
  action_parameter: ($) => seq(labelledName($), $._annotation, optional($.allowed), optional($._formula)),

  action_body: ($) => seq("{", lines($, choice($.let, alias($.action_for, $.for), $._action_line)), "}"),
  action_for: ($) => seq($._clauses, $.action_body),
  _action_line: ($) => seq(choice(seq(optional($._name_follows), $.setting), $.require, $.say, $.do), optional($.when)),
  say: ($) => seq("say", field("message", $._expression)),
  do: ($) => seq("do", field("call", $._operand), optional(seq("throws", field("results", $._expression)))),

  button: ($) => seq("do", field("action", $._operand), optional(field("label", $.text))),
};
