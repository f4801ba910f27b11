/** @file Opens files in headless Neovim. Needs `nvim`, `cc`, and the path of the `rules` program in RULES. */

import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { test } from "node:test";

import { assertSnapshot, buildParser, editors, run, sample, scratchFolder } from "./support.js";

const scratch = scratchFolder();
mkdirSync(join(scratch, "parser"));
buildParser(join(scratch, "parser"));
// A copy of the plugin, without any parser that a developer has built in it.
for (const name of ["neovim", "vim"]) {
  cpSync(join(editors, name), join(scratch, name), { recursive: true, filter: (path) => basename(path) !== "parser" });
}

for (const name of ["tour.rules", "corners.rules"]) {
  test(`tree-sitter's highlights of ${name}`, () => {
    assertSnapshot(`${name}.neovim`, ask("highlights", sample(name), { PARSER_FOLDER: scratch }));
  });

  test(`the Vim syntax file's highlights of ${name}`, () => {
    assertSnapshot(`${name}.vim`, ask("highlights", sample(name)));
  });

  test(`${name} is indented again as it was`, () => {
    assert.equal(ask("reindented", sample(name)), readFileSync(sample(name), "utf8"));
  });
}

test("a body folds", () => {
  const path = scratchFile("folds.rules", ["kind spell {", "  level: Int", "}", "defense = 10"]);
  assert.deepEqual(JSON.parse(ask("folds", path, { PARSER_FOLDER: scratch })), [1, 1, 1, 0]);
});

test("the language server reports a mistake at its place", () => {
  const path = scratchFile("mistake.rules", ["book mistake", "armor = 4", "defense = 10 + armour"]);
  const diagnostics = JSON.parse(ask("diagnostics", path, { SERVER: server() }));
  assert.deepEqual(diagnostics, [{ code: "unknown-name", line: 3, column: 16 }]);
});

test("a hover gives a value's type, description and number", () => {
  const lines = ["book hover", "## How hard one is to hit.", "defense = 6 * 7", "twice = 2 * defense"];
  const hover = ask("hover", scratchFile("hover.rules", lines), { SERVER: server() });
  for (const part of [/\bInt\b/, /How hard one is to hit/, /\b42\b/]) assert.match(hover, part);
});

test("signature help opens in a line that is half typed", () => {
  const lines = ["## Twice as much.", "fn double(amount: Int) = 2 * amount", "x = double("];
  const help = ask("signature", scratchFile("signature.rules", lines), { SERVER: server() });
  for (const part of [/double\(amount: Int\): Int/, /Twice as much/]) assert.match(help, part);
});

test("a quick fix fills in an entry's missing fields", () => {
  const kind = "kind class { hit_die: Dice }";
  const fixed = ask("fixed", scratchFile("fields.rules", [kind, "class Monk"]), { SERVER: server() });
  assert.equal(fixed, `${kind}\nclass Monk {\n  hit_die = d6\n}`);
});

/** The program under test. */
function server() {
  assert.ok(process.env.RULES, "set RULES to the path of the built `rules` program");
  return resolve(process.env.RULES);
}

/**
 * Writes a file in the scratch folder, and gives its path.
 * @param {string} name
 * @param {string[]} lines
 */
function scratchFile(name, lines) {
  writeFileSync(join(scratch, name), `${lines.join("\n")}\n`);
  return join(scratch, name);
}

/**
 * Opens a file in a Neovim that has only this plugin, and gives its answer to a question of neovim/ask.lua.
 * @param {string} question
 * @param {string} path
 * @param {{ PARSER_FOLDER?: string, SERVER?: string }} [settings] without them, no parser and no server
 */
function ask(question, path, settings = {}) {
  const script = join(editors, "tests", "neovim", "ask.lua");
  const env = { ...process.env, XDG_STATE_HOME: scratch, PLUGIN: join(scratch, "neovim"), ...settings };
  const load = "lua vim.opt.runtimepath:prepend(vim.env.PLUGIN)";
  return run("nvim", ["--clean", "--headless", "-n", "--cmd", load, "-l", script, question, path], { env });
}
