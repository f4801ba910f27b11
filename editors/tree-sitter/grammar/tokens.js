/** @file Words, numbers, dice, texts and comments. */

/**
 * What stands between a text's quotes.
 * @param {GrammarSymbols<string>} $
 * @param {RegExp} plain a run of characters that mean only themselves
 */
const textParts = ($, plain) => repeat(choice(token.immediate(prec(2, plain)), $.escape, $.interpolation));

/** @type {RuleBuilders<string, never>} */
export const tokens = {
  // The first form is shaped like a word, so that tree-sitter tells it from a name as it does a keyword.
  // The `!` is a token apart, so that `d6!=x` holds a `!=`.
  dice: () =>
    seq(
      choice(/d\d+(_\d+)*([kd][hl]\d*)?/, /(\d[\d_]*d(\d[\d_]*|%)|d%)([kd][hl]\d*)?/),
      optional(token.immediate(/!([kd][hl]\d*)?/)),
    ),
  number: () => /\d[\d_]*(\.\d[\d_]*)?%?/,
  identifier: () => /[_\p{XID_Start}]\p{XID_Continue}*/u,

  text: ($) =>
    choice(
      seq('"', textParts($, /[^"\\{\r\n]+/), token.immediate('"')),
      seq(/[“”]/, textParts($, /[^"“”\\{\r\n]+/), token.immediate(/["“”]/)),
    ),
  escape: () => token.immediate(/\\["\\{}n]/),
  interpolation: ($) => seq(token.immediate("{"), $._expression, "}"),

  doc_comment: () => token(prec(1, /##[^\r\n]*/)),
  comment: () => /#[^\r\n]*/,
};
