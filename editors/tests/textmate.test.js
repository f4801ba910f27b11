/** @file The TextMate grammars, run by the tokenizer that VS Code uses. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";

import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

import { markdownGrammar } from "../vscode/syntaxes/markdown.js";
import { rulesGrammar } from "../vscode/syntaxes/rules.js";
import { assertSnapshot, bundledFiles, sample } from "./support.js";

await oniguruma.loadWASM(readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")));

// The fence grammar is injected into Markdown's, so an empty one is enough to hold it.
const grammars = [rulesGrammar, markdownGrammar, { scopeName: "text.html.markdown", patterns: [] }];
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  getInjections: (scope) => (scope === "text.html.markdown" ? [markdownGrammar.scopeName] : []),
  loadGrammar: async (scope) =>
    textmate.parseRawGrammar(JSON.stringify(grammars.find((grammar) => grammar.scopeName === scope)), "grammar.json"),
});

for (const name of ["tour.rules", "corners.rules", "half-typed.rules", "fences.md"]) {
  test(`the scopes of ${name}`, async () => {
    const scope = name.endsWith(".md") ? "text.html.markdown" : "source.rules";
    const lines = await tokenize(scope, readFileSync(sample(name), "utf8"));
    assertSnapshot(`${name}.textmate`, lines.map(describeLine).join(""));
  });
}

test("no bundled file leaves a text, a bracket or a block open", async () => {
  for (const path of bundledFiles()) {
    const lines = await tokenize("source.rules", readFileSync(path, "utf8"));
    assert.equal(lines.at(-1)?.ruleStack.depth, 1, path);
  }
});

/**
 * Each line of a source, with its tokens and the state after it.
 * @param {string} scope
 * @param {string} source
 */
async function tokenize(scope, source) {
  const grammar = await registry.loadGrammar(scope);
  assert.ok(grammar);
  let state = textmate.INITIAL;
  return source.split("\n").map((text) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(text, state);
    state = ruleStack;
    return { text, tokens, ruleStack };
  });
}

/**
 * A line with each scoped token written as ‹text innermost.scope›.
 * @param {{ text: string, tokens: import("vscode-textmate").IToken[] }} line
 */
function describeLine({ text, tokens }) {
  const parts = tokens.map(({ startIndex, endIndex, scopes }) => {
    const part = text.slice(startIndex, endIndex);
    return scopes.length > 1 && part.trim() ? `‹${part} ${scopes.at(-1)?.replace(/\.rules$/, "")}›` : part;
  });
  return `${parts.join("")}\n`;
}
