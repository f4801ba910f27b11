/** @file Tables, whose rows are written as in Markdown. */

import { TIGHTNESS } from "./expressions.js";
import { labelledName, lines, minus, separated } from "./shapes.js";

/**
 * A header, then rows of one shape, between braces.
 * @param {GrammarSymbols<string>} $
 * @param {RuleOrLiteral} header
 * @param {RuleOrLiteral} row
 */
const rowsOf = ($, header, row) =>
  seq("{", optional(seq(header, $._statement_end, repeat(seq(choice($.ruler, row), $._statement_end)))), "}");

/** A word that starts a line about the whole spreadsheet. Unless a text follows it, it names a column. */
const settingWord = () => choice("columns", "decimal", "page");

/** @type {RuleBuilders<string, never>} */
export const tables = {
  entries: ($) => seq("entries", field("kind", $._kind_name), choice(alias($._entry_rows, $.rows), $.from)),
  table: ($) =>
    seq("table", choice(seq(labelledName($), choice($.rows, $.from)), alias($._defining_rows, $.rows), $.from)),
  grid: ($) => seq("grid", labelledName($), optional($._annotation), choice($.rows, $.from)),
  from: ($) => seq("from", $.text, optional($.reading)),

  reading: ($) => seq("{", lines($, choice($.file_setting, $.column_reading)), "}"),
  file_setting: ($) => seq(settingWord(), separated(",", $.text)),
  column_reading: ($) =>
    seq(
      field("name", choice($.identifier, alias(settingWord(), $.identifier))),
      optional($._annotation),
      optional(seq("from", separated(",", $.text))),
      optional($.words),
    ),
  words: ($) => seq("{", lines($, $.word), "}"),
  word: ($) => seq(field("name", choice($.identifier, $.text)), "=", $._expression),

  rows: ($) => rowsOf($, $.header, $.row),
  _defining_rows: ($) => rowsOf($, alias($._formula_header, $.header), $.row),
  _entry_rows: ($) => rowsOf($, $.header, alias($._entry_row, $.row)),

  header: ($) => seq("|", optional(choice($.title, $._cell)), $._columns),
  _formula_header: ($) => seq("|", $._expression, $._columns),
  _columns: ($) => seq("|", repeat(seq(optional(choice($.column, $._cell)), "|"))),
  // Free text that does not start like a number or dice.
  title: () => /([^|#\s\dd]|d[^|\s\d%])([^|\r\n]*[^|\s])?/,
  column: ($) =>
    seq(field("name", $.identifier), choice(seq(field("label", $.text), optional($._annotation)), $._annotation)),
  ruler: () => /\|[ \t]*[-−–—:+]{2}[-−–—:+| \t]*/,
  row: ($) => seq("|", repeat1(seq(optional($._cell), "|"))),
  _entry_row: ($) => seq("|", $.entry_name, "|", repeat(seq(optional($._cell), "|"))),
  entry_name: () => /[^|#\s]([^|\r\n]*[^|\s])?/,

  _cell: ($) => choice($._expression, $.open_key, $.blank),
  open_key: ($) => prec.left(TIGHTNESS.sum, seq($._expression, "+")),
  blank: () => choice(minus(), "—"),
};
