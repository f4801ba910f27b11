/** @file The TextMate rules for formulas, texts and comments. */

import { AFTER_OPERAND, FREE_NAME, NAME, OPERAND_FOLLOWS, includes, scopes, token } from "./words.js";

const { raw } = String;

/**
 * A text. One left open stops at the line's end.
 * @param {string} opening
 * @param {string} closing
 * @returns {import("./words.js").Pattern}
 */
const text = (opening, closing) => ({
  name: "string.quoted.double.rules",
  begin: opening,
  end: `${closing}|$`,
  patterns: [
    token(raw`(\\["\\{}n])`, "constant.character.escape"),
    {
      // Themes give this scope the plain colour again, inside a string's.
      name: "meta.template.expression.rules",
      begin: raw`(\{)`,
      end: raw`(\})|$`,
      beginCaptures: scopes("punctuation.definition.template-expression.begin"),
      endCaptures: scopes("punctuation.definition.template-expression.end"),
      patterns: includes("text", "operand"),
    },
  ],
});

/** @type {Record<string, import("./words.js").Pattern>} */
export const expressions = {
  expression: { patterns: includes("comment", "text", "brackets", "operand") },

  comment: {
    patterns: [token("(##.*)", "comment.line.documentation"), token("(#.*)", "comment.line.number-sign")],
  },

  text: { patterns: [text('"', '"'), text("[“”]", '["“”]')] },

  // No statement starts inside brackets. One left open stops at its block's end, or at the next declaration.
  brackets: {
    begin: raw`[(\[]`,
    end: raw`[)\]]|(?=\})|^(?=\p{L})`,
    patterns: [token(raw`(?:${AFTER_OPERAND}|^\s+)(by)${OPERAND_FOLLOWS}`, "keyword.control"), ...includes("expression")],
  },

  operand: {
    patterns: [
      token(raw`(\.\.)`, "keyword.operator"),
      token(raw`\??\.(${NAME})`, "variable.other.property"),
      token(raw`\b((?:\d[\d_]*)?d(?:\d+(?:_\d+)*|%)(?:!?[kd][hl]\d*)?(?:!(?!=))?)(?!\w)`, "constant.character.dice"),
      token(raw`\b(\d[\d_]*(?:\.\d[\d_]*)?%?)`, "constant.numeric"),
      token(raw`${AFTER_OPERAND}(from)\s+(${FREE_NAME}(?:\.\w+)*)`, "keyword.control", "entity.name.namespace"),
      token(raw`\b(from)(?=\s+["“])`, "keyword.control"),
      token(raw`\b(if|then|else|when|for|let|as)\b`, "keyword.control"),
      token(raw`\b(and|or|not|in|is)\b`, "keyword.control.operator"),
      token(raw`\b(true|false|none)\b`, "constant.language"),
      token(raw`\b(this|it|previous|sheet)\b`, "variable.language"),
      token(raw`\b(${NAME})::`, "entity.name.type"),
      token(raw`\b(\p{Lu}\w*)`, "variable.other.enummember"),
      token(raw`\b(${NAME})(?=\()`, "entity.name.function"),
      token(raw`\b(${NAME})`, "variable.other"),
      token(raw`([-−–+*×:=!<>]=|//|\?\?|[-−–+*×/^=<>])`, "keyword.operator"),
    ],
  },
};
