/** @file Pieces of regular expressions, and the shape of a TextMate rule. */

/**
 * @typedef {object} Pattern One rule of a TextMate grammar.
 * @property {string} [name]
 * @property {string} [contentName]
 * @property {string} [include]
 * @property {string} [match]
 * @property {string} [begin]
 * @property {string} [end]
 * @property {string} [while]
 * @property {Record<number, Pattern>} [captures]
 * @property {Record<number, Pattern>} [beginCaptures]
 * @property {Record<number, Pattern>} [endCaptures]
 * @property {Pattern[]} [patterns]
 */

const { raw } = String;

/** Any name. */
export const NAME = raw`[\p{L}_]\w*`;
/** A text, taken whole. */
export const LABEL = raw`(?:"(?:\\.|[^"\\])*"|[“”][^"“”]*["“”])`;
/** The reserved words that follow an operand. */
export const INFIX_WORD = raw`(?:and|or|then|else|for|in|is|when|as)\b`;
/** A name that is no reserved word. */
export const FREE_NAME = raw`(?!${INFIX_WORD}|(?:if|not|let)\b)${NAME}\b`;
/** The place where a statement starts. `\G` stands for the line's start in a fence inside a Markdown list. */
export const START = raw`(?:^|\G|(?<=[{;]))\s*`;
/** The place where a declaration starts, which may be after `amend` or `replace`. */
export const DECLARATION_START = raw`(?:^|\G|(?<=[;{]|\bamend|\breplace))\s*\b`;
/** After a word: no `=`, `:`, `.` or effect operator follows, with or without a label before it. */
export const NOT_A_NAME = raw`\b(?!\s*(?:${LABEL}\s*)?(?:[=:]|\??\.(?!\.)|[-−–+*×]=))`;
/** After a word: an operand or a block follows, so the word is not itself an operand on a line that runs on. */
export const OPERAND_FOLLOWS = raw`(?=\s*\{|\s+(?!${INFIX_WORD})(?:[\w"“(\[]|[-−–+]\S))`;
/** The spaces after an operand. A word that asks for an operand is none itself. */
export const AFTER_OPERAND = raw`(?<=[\w)\]"”%!])${[
  ..."and or not if then else for in is let when as".split(" "),
  ..."by of rolls show input choice kind".split(" "),
]
  .map((word) => raw`(?<!\b${word})`)
  .join("")}\s+`;

/**
 * The scopes of a match's groups, from the first on.
 * @param {...string} names
 * @returns {Record<number, Pattern>}
 */
export const scopes = (...names) =>
  Object.fromEntries(names.map((name, index) => [index + 1, { name: `${name}.rules` }]));

/**
 * A rule that gives each group of its match a scope.
 * @param {string} match
 * @param {...string} names
 * @returns {Pattern}
 */
export const token = (match, ...names) => ({ match, captures: scopes(...names) });

/**
 * References to rules of the grammar's repository.
 * @param {...string} keys
 * @returns {Pattern[]}
 */
export const includes = (...keys) => keys.map((key) => ({ include: `#${key}` }));
