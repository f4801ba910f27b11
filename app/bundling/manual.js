/** @file The manual as markup, for the app to show without a network. */

import { readFileSync, readdirSync } from "node:fs";

import MarkdownIt from "markdown-it";

/** The pages that an author needs first, in their order. The others follow by their names. */
const FIRST = ["app-editor", "house-rules", "homebrew-5e", "new-game", "recipes", "language", "spreadsheets", "codes"];

/** The pages that are about the code and not about the product. */
const LEFT_OUT = ["architecture", "embedding", "server", "speed"];

/**
 * `import pages from "manual:pages"` gives the name, the title and the markup of each page.
 * @type {import("esbuild").Plugin}
 */
export const manualAsMarkup = {
  name: "manual as markup",
  setup(bundler) {
    bundler.onResolve({ filter: /^manual:/ }, ({ path }) => ({ path, namespace: "manual" }));
    bundler.onLoad({ filter: /./, namespace: "manual" }, () => ({ contents: JSON.stringify(pages()), loader: "json" }));
  },
};

function pages() {
  const files = readdirSync("../docs").filter((name) => name.endsWith(".md"));
  const texts = new Map(files.map((file) => [file.slice(0, -3), readFileSync(`../docs/${file}`, "utf8")]));
  texts.set("codes", `# Mistakes and how to mend them\n\n${readFileSync("../src/diagnostic/codes.md", "utf8")}`);
  const names = [...new Set([...FIRST, ...texts.keys()])].filter((name) => !LEFT_OUT.includes(name));
  return names.map((name) => {
    const text = texts.get(name) ?? "";
    return { name, title: /^# (.*)/.exec(text)?.[1] ?? name, html: markup(name, text, names) };
  });
}

/**
 * A page without its pictures, and with only those links that stay inside the manual.
 * @param {string} name
 * @param {string} text
 * @param {string[]} names
 */
function markup(name, text, names) {
  const markdown = new MarkdownIt();
  const tokens = markdown.parse(text, {});
  tokens.forEach((token, position) => {
    if (token.type === "heading_open") {
      const words = tokens[position + 1].content.toLowerCase();
      token.attrSet("data-anchor", words.replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-"));
    }
    let isKept = false;
    token.children &&= token.children.filter((inner) => {
      if (inner.type === "link_open") {
        const [file, at = ""] = String(inner.attrGet("href")).split("#");
        const page = file.replace(/^(.*\/diagnostic\/)?(.*)\.md$/, "$2") || name;
        isKept = names.includes(page);
        inner.attrSet("href", `#manual?${new URLSearchParams({ page, at })}`);
      }
      return inner.type.startsWith("link_") ? isKept : inner.type !== "image";
    });
  });
  return markdown.renderer.render(tokens, markdown.options, {});
}
