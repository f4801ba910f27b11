/** @file What the site and the npm package are both made with. */

import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

import { build } from "esbuild";

import { manualAsMarkup } from "./manual.js";

/** The compiled engine, compressed. */
export const engine = readFileSync(".tools/engine.bin");

/** For each bundled book, the credit and the terms that go wherever it goes: from its README, and the licences beside that. */
export const termsOfBooks = Object.fromEntries(
  readdirSync("../rulebooks").map((book) => {
    const read = (/** @type {string} */ name) => readFileSync(`../rulebooks/${book}/${name}`, "utf8");
    const [opening, ...sections] = read("README.md").split("\n## ");
    const credit = sections.filter((section) => section.startsWith("Credit and terms"));
    const licences = readdirSync(`../rulebooks/${book}`).filter((name) => name.startsWith("LICENSE"));
    return [book, [opening.split("```")[0].replace(/^#.*\s+/, ""), ...credit, ...licences.map(read)].join("\n")];
  }),
);

/**
 * `import source from "script:PATH"` gives that script, bundled, as text.
 * @type {import("esbuild").Plugin}
 */
export const scriptsAsText = {
  name: "scripts as text",
  setup(bundler) {
    bundler.onResolve({ filter: /^script:/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path.slice("script:".length)),
      namespace: "script",
    }));
    bundler.onLoad({ filter: /./, namespace: "script" }, async ({ path }) => ({
      contents: (await bundle(path)).script,
      loader: "text",
    }));
    bundler.onResolve({ filter: /^\.\/transport\.js$/ }, () => ({ path: resolve("src/sheet/transport.ts") }));
  },
};

/**
 * Bundles an entry point, and writes nothing.
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} [options]
 */
export function bundleModules(entry, options = {}) {
  return build({
    ...options,
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    loader: { ".md": "text", ".rules": "text", ".svg": "text", ".wasm": "binary" },
    plugins: [scriptsAsText, manualAsMarkup, ...(options.plugins ?? [])],
    outdir: "dist",
    metafile: true,
    write: false,
  });
}

/**
 * The one classic script and the style of an entry point.
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} [options]
 */
export async function bundle(entry, options) {
  const { outputFiles } = await bundleModules(entry, options);
  const text = (/** @type {string} */ ending) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? "";
  return { script: `(async()=>{"use strict";${text(".js")}})()`, style: text(".css") };
}

/**
 * Writes a file under dist/.
 * @param {string} path
 * @param {string | Uint8Array} contents
 */
export function write(path, contents) {
  mkdirSync(dirname(`dist/${path}`), { recursive: true });
  writeFileSync(`dist/${path}`, contents);
}
