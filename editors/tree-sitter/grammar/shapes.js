/** @file Shapes that several parts of the grammar share. */

/**
 * One or more items with a separator between them.
 * @param {RuleOrLiteral} separator
 * @param {RuleOrLiteral} item
 */
export const separated = (separator, item) => seq(item, repeat(seq(separator, item)));

/**
 * Any number of items between commas, with an optional last comma.
 * @param {RuleOrLiteral} item
 */
export const commaList = (item) => optional(seq(separated(",", item), optional(",")));

/**
 * Any number of statements, each ended by a line's end, a semicolon or a closing brace.
 * @param {GrammarSymbols<string>} $
 * @param {RuleOrLiteral} statement
 */
export const lines = ($, statement) => repeat(choice(seq(statement, $._statement_end), ";"));

/**
 * A declared name and its optional label.
 * @param {GrammarSymbols<string>} $
 */
export const labelledName = ($) => seq(field("name", $.identifier), optional(field("label", $.text)));

/** A minus sign, typed or pasted from a book. */
export const minus = () => alias(/[-−–]/, "-");
