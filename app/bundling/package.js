/** @file Writes the npm package into dist/package/, and packs it into dist/. */

import { execSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";

import { build } from "esbuild";

import { termsOfBooks, engine, scriptsAsText, write } from "./parts.js";

/** @param {string} key */
const ofTheCrate = (key) => new RegExp(`^${key} = "(.*)"`, "m").exec(readFileSync("../Cargo.toml", "utf8"))?.[1];

const manifest = {
  name: "rules-engine",
  version: ofTheCrate("version"),
  description: ofTheCrate("description"),
  license: ofTheCrate("license"),
  type: "module",
  engines: { node: ">=20" },
  exports: {
    ".": { types: "./types/package/browser.d.ts", node: "./node.js", default: "./browser.js" },
    "./engine.bin": "./engine.bin",
  },
};

rmSync("dist/package", { recursive: true, force: true });
write("package/package.json", JSON.stringify(manifest, null, 2));
write("package/engine.bin", engine);
write("package/README.md", readFileSync("src/package/README.md"));
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) write(`package/${name}`, readFileSync(`../${name}`));
for (const [book, text] of Object.entries(termsOfBooks)) write(`package/books/${book}.md`, text);
await build({
  entryPoints: ["browser", "node", "node-worker"].map((name) => `src/package/${name}.ts`),
  bundle: true,
  format: "esm",
  target: "es2022",
  external: ["node:*"],
  loader: { ".wasm": "binary" },
  plugins: [scriptsAsText],
  outdir: "dist/package",
});
execSync("npx tsc --project tsconfig.package.json", { stdio: "inherit" });
execSync("npm pack --silent --pack-destination ..", { cwd: "dist/package" });
