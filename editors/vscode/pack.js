/** @file Builds the extension into dist/, and packs it as editors/rules.vsix. */

import { mkdir, readFile, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

import { markdownGrammar } from "./syntaxes/markdown.js";
import { rulesGrammar } from "./syntaxes/rules.js";

const editors = join(import.meta.dirname, "..");
const dist = join(import.meta.dirname, "dist");

await rm(dist, { recursive: true, force: true });
await mkdir(dist);
for (const grammar of [rulesGrammar, markdownGrammar]) {
  await writeFile(join(dist, `${grammar.scopeName}.json`), JSON.stringify(grammar, null, 2));
}

const { metafile } = await build({
  absWorkingDir: editors,
  entryPoints: ["vscode/src/extension.ts"],
  outfile: join(dist, "extension.cjs"),
  bundle: true,
  minify: true,
  metafile: true,
  platform: "node",
  target: "node18",
  external: ["vscode"],
});
await writeFile(join(dist, "notices.txt"), await licenceNotices(Object.keys(metafile.inputs)));

await createVSIX({
  cwd: import.meta.dirname,
  packagePath: join(editors, "rules.vsix"),
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});

/**
 * The licence of each package that the bundle took code from.
 * @param {string[]} bundledFiles
 */
async function licenceNotices(bundledFiles) {
  const packages = new Set(bundledFiles.flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []));
  const notices = [];
  for (const folder of packages) {
    const licence = (await readdir(join(editors, folder))).find((name) => /^licen[cs]e/i.test(name));
    if (!licence) throw new Error(`${folder} has no licence file to pass on`);
    notices.push(`${folder.split("node_modules/").pop()}\n\n${await readFile(join(editors, folder, licence), "utf8")}`);
  }
  return notices.join("\n\n");
}
