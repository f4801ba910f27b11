/** @file The TextMate grammar of the rules language. */

import { expressions } from "./expressions.js";
import {
  AFTER_OPERAND,
  DECLARATION_START,
  FREE_NAME,
  LABEL,
  NAME,
  NOT_A_NAME,
  OPERAND_FOLLOWS,
  START,
  includes,
  scopes,
  token,
} from "./words.js";

const { raw } = String;

const DECLARING_WORDS = "levels|input|choice|section|character|test|rule|table|grid";
const ITEM_WORDS = "signed|percent|decimal|of|rolls";

const DECLARES = "storage.type";
const KEYWORD = "keyword.control";
const KIND = "entity.name.type";
const ENTRY = "variable.other.enummember";
const BAR = "punctuation.separator.table";

/** @type {Record<string, import("./words.js").Pattern>} */
const statements = {
  declaration: {
    patterns: [
      token(raw`${START}(book|use)${NOT_A_NAME}(?:\s+([\w.]+))?`, "keyword.control.import", "entity.name.namespace"),
      token(raw`${START}(remove)\s+(${FREE_NAME})`, KEYWORD, KIND),
      token(raw`${START}(amend|replace)${NOT_A_NAME}`, KEYWORD),
      ...includes("entries", "action"),
      token(raw`${DECLARATION_START}(kind|entries)\s+(${FREE_NAME})`, DECLARES, KIND),
      token(raw`\b(is)\s+(\p{Ll}\w*)`, "keyword.control.operator", KIND),
      {
        begin: raw`${DECLARATION_START}(fn)\s+(${FREE_NAME})`,
        beginCaptures: scopes(DECLARES, "entity.name.function"),
        end: raw`\)|^(?=\p{L})`,
        patterns: [...includes("comment", "text", "type"), token(`(${NAME})`, "variable.parameter")],
      },
      token(raw`${DECLARATION_START}(${DECLARING_WORDS})${NOT_A_NAME}${OPERAND_FOLLOWS}`, DECLARES),
      // Any other two names declare an entry of a kind that a book has declared: `spell Fira`.
      token(raw`${DECLARATION_START}(${FREE_NAME})\s+(${FREE_NAME})`, KIND, ENTRY),
    ],
  },

  // Without parentheses, `action Dodge` is an entry of a kind with that name.
  action: {
    begin: raw`${DECLARATION_START}(action)\s+(${FREE_NAME})\s*\(`,
    beginCaptures: scopes(DECLARES, "entity.name.function"),
    end: raw`\)|^(?=\p{L})`,
    patterns: [
      token(raw`\b(${NAME})(?=\s*(?:${LABEL}\s*)?:(?!:))`, "variable.parameter"),
      ...includes("type", "expression"),
    ],
  },

  block: { begin: raw`\{`, end: raw`\}`, patterns: includes("member", "clause", "row", "block", "type", "expression") },

  member: {
    patterns: [
      token(raw`(?:${START}|(?<=\bamend)\s+)(input|option|choice|table)${NOT_A_NAME}${OPERAND_FOLLOWS}`, DECLARES),
      token(raw`${START}(amend)(?=\s+(?:action|choice)\b)`, KEYWORD),
      { include: "#action" },
      token(raw`${START}(expect)\s+(said|refused|warned)(?=\s*["“])`, KEYWORD, KEYWORD),
      token(raw`(?<=\))\s*(throws)\b`, KEYWORD),
      token(raw`${START}(remove)\s+(require|effect)\b`, KEYWORD, KEYWORD),
      token(raw`${START}(expect)\s+(legal(?=\s*(?:$|[;}#]))|illegal\b)`, KEYWORD, KEYWORD),
      token(raw`${START}(grant|require|warn|expect|now|say|do)${NOT_A_NAME}${OPERAND_FOLLOWS}`, KEYWORD),
      token(raw`${START}(level)(?=\s+[\d.][^{};]*\{)`, KEYWORD),
      {
        begin: raw`${START}(raise|cap)${NOT_A_NAME}${OPERAND_FOLLOWS}`,
        beginCaptures: scopes(KEYWORD),
        end: raw`(?<=[\w)\]])\s+(to|at)\b|$|(?=[;}])`,
        endCaptures: scopes(KEYWORD),
        patterns: includes("expression"),
      },
      {
        // After `show`, a colon leads to fields and not to a type.
        begin: raw`${START}(show)${NOT_A_NAME}${OPERAND_FOLLOWS}`,
        beginCaptures: scopes(KEYWORD),
        end: raw`(?<![,:\s])\s*$|(?=[;}])`,
        patterns: [
          token(raw`${AFTER_OPERAND}(${ITEM_WORDS})\b`, KEYWORD),
          token(raw`\b(do)(?=\s+(?!(?:${ITEM_WORDS})\b)${FREE_NAME})`, KEYWORD),
          ...includes("expression"),
        ],
      },
    ],
  },

  // The block after `from "…"` says how a spreadsheet is read.
  reading: {
    begin: raw`\b(from)(?=\s+${LABEL}\s*\{)`,
    beginCaptures: scopes(KEYWORD),
    end: raw`\}`,
    patterns: [
      token(raw`${START}(columns|decimal|page)(?=\s+["“])`, KEYWORD),
      token(raw`\b(from)(?=\s+["“])`, KEYWORD),
      { include: "#words" },
      { match: raw`\G\s+${LABEL}\s*\{`, captures: { 0: { patterns: includes("text") } } },
      ...includes("type", "expression"),
    ],
  },

  words: {
    begin: raw`\{`,
    end: raw`\}`,
    patterns: [token(raw`${START}(${NAME})(?=\s*=)`, ENTRY), ...includes("expression")],
  },

  clause: {
    patterns: [
      token(raw`(?<=[\w"”]\s)(?<!\b(?:section|when|and|or|not|in|if|else)\s)(apart)(?=\s*(?:\{|when\b))`, KEYWORD),
      token(raw`\b(each\s+(?:level|pick))\b`, KEYWORD),
      token(raw`(?:${AFTER_OPERAND}|(?<=[^?]\?)\s+)(now)\b(?=\s*(?:$|[=;{}#]|in\b))`, KEYWORD),
      { include: "#reading" },
      token(raw`\b(from)(?=\s+["“])`, KEYWORD),
    ],
  },

  type: {
    patterns: [
      token(raw`(?<!:):\s*\[*(character)\(\s*([\w.]+)\s*\)[\]?]*`, "support.type", "entity.name.namespace"),
      token(raw`(?<!:):\s*\[*(?:(Int|Number|Bool|Text|Dice|character)\b|(${NAME}))[\]?]*`, "support.type", KIND),
    ],
  },

  row: { patterns: [token(raw`^\s*(\|(?:\s*:?--+:?\s*\|)+)`, BAR), token(raw`(\|)`, BAR)] },

  entries: {
    begin: raw`${DECLARATION_START}(entries)\s+(${NAME})\s*\{`,
    beginCaptures: scopes(DECLARES, KIND),
    end: raw`\}`,
    patterns: [
      { include: "#comment" },
      {
        // This opens at the header and stays open, so only the rows below the header start with an entry's name.
        begin: raw`(?=\|)`,
        end: raw`(?=\})`,
        patterns: [
          token(raw`^(?!\G)\s*(\|)(?!\s*:?--)\s*([^|]*[^|\s])(?=\s*\|)`, BAR, ENTRY),
          ...includes("row", "type", "expression"),
        ],
      },
    ],
  },
};

/** The grammar, as VS Code reads it from JSON. */
export const rulesGrammar = {
  name: "Rules",
  scopeName: "source.rules",
  patterns: includes("clause", "declaration", "block", "type", "expression"),
  repository: { ...statements, ...expressions },
};
