/** @file What the tests share: where things are, running programs, and snapshots. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

/** The editors/ folder. */
export const editors = join(import.meta.dirname, "..");

/**
 * The path of a file in tests/samples.
 * @param {string} name
 */
export const sample = (name) => join(editors, "tests", "samples", name);

/** The path of every .rules file that ships in the binary. */
export function bundledFiles() {
  return ["rulebooks", "stdlib"].flatMap((name) => {
    const folder = join(editors, "..", name);
    const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".rules"));
    assert.notEqual(files.length, 0, `${name} holds no .rules file`);
    return files.map((file) => join(folder, file));
  });
}

/** A new folder, removed when the tests of this file end. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "rules-editors-"));
  after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/**
 * Runs a program that must succeed, and gives its standard output.
 * @param {string} program
 * @param {string[]} words
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(program, words, options = {}) {
  const result = spawnSync(program, words, { timeout: 120_000, ...options, encoding: "utf8" });
  assert.ifError(result.error);
  assert.equal(result.status, 0, `${program} failed:\n${result.stdout}${result.stderr}`);
  return result.stdout;
}

/**
 * Compares a text with a file in tests/snapshots. With UPDATE_SNAPSHOTS set, writes the file first.
 * @param {string} name
 * @param {string} actual
 */
export function assertSnapshot(name, actual) {
  const path = join(editors, "tests", "snapshots", name);
  if (process.env.UPDATE_SNAPSHOTS) writeFileSync(path, actual);
  assert.equal(actual, readFileSync(path, "utf8"));
}

/**
 * Compiles the committed tree-sitter parser as docs/editors.md says, and gives the library's path.
 * @param {string} folder
 */
export function buildParser(folder) {
  const source = join(editors, "tree-sitter", "src");
  const library = join(folder, "rules.so");
  run("cc", ["-shared", "-fPIC", "-O2", "-o", library, join(source, "parser.c"), join(source, "scanner.c")]);
  return library;
}
