/** @file The TextMate grammar that colours `rules` code fences in Markdown. */

const { raw } = String;

const FENCE = "`{3,}|~{3,}";

/** The grammar, as VS Code reads it from JSON. */
export const markdownGrammar = {
  scopeName: "markdown.rules.codeblock",
  injectionSelector: "L:text.html.markdown - markup.fenced_code - markup.raw",
  /** @type {import("./words.js").Pattern[]} */
  patterns: [
    {
      name: "markup.fenced_code.block.markdown",
      begin: raw`(?:^|\G)\s*(${FENCE})\s*(rules)(?:\s.*)?$`,
      beginCaptures: { 1: { name: "punctuation.definition.markdown" }, 2: { name: "fenced_code.block.language" } },
      end: raw`(?:^|\G)\s*(\1[${"`"}~]*)\s*$`,
      endCaptures: { 1: { name: "punctuation.definition.markdown" } },
      patterns: [
        {
          // `while` is asked first on each line, so the fence closes even where the code left a brace open.
          begin: raw`(?:^|\G)(?=\s*\S)`,
          while: raw`(?:^|\G)(?!\s*(?:${FENCE})\s*$)`,
          contentName: "meta.embedded.block.rules",
          patterns: [{ include: "source.rules" }],
        },
      ],
    },
  ],
};
