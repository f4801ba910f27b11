/** @file The tree-sitter grammar and its queries. Needs `tree-sitter` and `cc`. */

import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertSnapshot, buildParser, bundledFiles, editors, run, sample, scratchFolder } from "./support.js";

const scratch = scratchFolder();
const grammarFolder = join(editors, "tree-sitter");
const library = buildParser(scratch);

test("the committed parser is the one that the grammar generates", () => {
  run("tree-sitter", ["generate", "--abi", "14", "--output", scratch], { cwd: grammarFolder });
  const same = readFileSync(join(scratch, "parser.c")).equals(readFileSync(join(grammarFolder, "src", "parser.c")));
  assert.ok(same, "src/parser.c is out of date: run `npm run generate`");
});

test("every bundled file parses with no error node", () => {
  assert.equal(withParser("parse", "--quiet", ...bundledFiles()), "");
});

test("a keyword may be followed by a text that is compared", () => {
  const path = join(scratch, "texts.rules");
  const lines = ['expect "{x}" == "a"', 'expect "a" == x', 'expect "{join(x, ":")}" != "a"'];
  writeFileSync(path, `test "texts" {\n${lines.join("\n")}\n}\nrule R { require "a" == x }\nlevels "Levels" = 3\n`);
  assert.equal(withParser("parse", "--quiet", path), "");
});

test("a broken file does not parse", () => {
  assert.throws(() => withParser("parse", "--quiet", sample("half-typed.rules")), /\((ERROR|MISSING)/);
});

for (const name of ["tour.rules", "corners.rules"]) {
  test(`the tree of ${name}`, () => {
    assertSnapshot(`${name}.tree`, withParser("parse", "--no-ranges", sample(name)));
  });

  test(`${name} has the same tree with a byte-order mark, CRLF and no last line end`, () => {
    const path = join(scratch, name);
    writeFileSync(path, `\uFEFF${readFileSync(sample(name), "utf8").trimEnd().replaceAll("\n", "\r\n")}`);
    assert.equal(withParser("parse", "--no-ranges", path), withParser("parse", "--no-ranges", sample(name)));
  });
}

test("every query compiles and finds something", () => {
  for (const editor of ["neovim", "helix"]) {
    const folder = join(editors, editor, "queries", "rules");
    for (const query of readdirSync(folder)) {
      assert.match(withParser("query", join(folder, query), sample("tour.rules")), /capture/, `${editor} ${query}`);
    }
  }
});

test("every snippet parses as it is first inserted", () => {
  /** @type {Record<string, { body: string[] }>} */
  const snippets = JSON.parse(readFileSync(join(editors, "vscode", "snippets.json"), "utf8"));
  for (const [name, { body }] of Object.entries(snippets)) {
    const path = join(scratch, `${name}.rules`);
    const inserted = body.join("\n").replace(/\$\{\d:((?:\\\}|[^}])*)\}|\$0/g, "$1").replaceAll("\\}", "}");
    writeFileSync(path, inserted);
    assert.equal(withParser("parse", "--quiet", path), "");
  }
});

/**
 * Runs a command of tree-sitter with the parser built above. `parse` fails on an error node.
 * @param {string} command
 * @param {...string} words
 */
function withParser(command, ...words) {
  return run("tree-sitter", [command, "--lib-path", library, "--lang-name", "rules", ...words], { cwd: grammarFolder });
}
