/** @file Tables, whose rows are written as in Markdown. */

import { TIGHTNESS } from "./expressions.js";
import { labelledName, minus } from "./shapes.js";

/**
 * A header, then rows of one shape, between braces.
 * @param {GrammarSymbols<string>} $
 * @param {RuleOrLiteral} row
 */
const rowsOf = ($, row) =>
  seq(
    "{",
    optional(seq($.header, $._statement_end, repeat(seq(choice($.ruler, row), $._statement_end)))),
    "}",
  );

/** @type {RuleBuilders<string, never>} */
export const tables = {
  entries: ($) => seq("entries", field("kind", $._kind_name), choice(alias($._entry_rows, $.rows), $.from)),
  table: ($) => seq("table", optional(labelledName($)), choice($.rows, $.from)),
  grid: ($) => seq("grid", labelledName($), optional($._annotation), choice($.rows, $.from)),
  from: ($) => seq("from", $.text),

  rows: ($) => rowsOf($, $.row),
  _entry_rows: ($) => rowsOf($, alias($._entry_row, $.row)),

  header: ($) => seq("|", repeat1(seq(optional(choice($.typed_column, $._cell)), "|"))),
  typed_column: ($) => seq(field("name", $.identifier), $._annotation),
  ruler: () => /\|([ \t]*(:-+:?|--+:?|-:)[ \t]*\|)+/,
  row: ($) => seq("|", repeat1(seq(optional($._cell), "|"))),
  _entry_row: ($) => seq("|", $.entry_name, "|", repeat(seq(optional($._cell), "|"))),
  entry_name: () => /[^|#\s]([^|\r\n]*[^|\s])?/,

  _cell: ($) => choice($._expression, $.open_key, $.blank),
  open_key: ($) => prec.left(TIGHTNESS.sum, seq($._expression, "+")),
  blank: () => choice(minus(), "—"),
};
