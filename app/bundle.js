/** @file Writes dist/ from the sources and the compiled engine. `app/build` runs it. */

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { gzipSync } from "node:zlib";

import { build } from "esbuild";

/**
 * `import source from "script:PATH"` gives that script, bundled, as text.
 * @type {import("esbuild").Plugin}
 */
const scriptsAsText = {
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
 * The classic script and the style of an entry point.
 * @param {string} entry
 */
async function bundle(entry) {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    loader: { ".md": "text", ".rules": "text", ".svg": "text" },
    plugins: [scriptsAsText],
    outdir: "dist",
    write: false,
  });
  const text = (/** @type {string} */ ending) => outputFiles.find(({ path }) => path.endsWith(ending))?.text ?? "";
  return { script: `(async()=>{"use strict";${text(".js")}})()`, style: text(".css") };
}

/** @param {string | Uint8Array} contents */
const digest = (contents) => createHash("sha256").update(contents).digest();

/**
 * @param {string} path
 * @param {string | Uint8Array} contents
 */
function write(path, contents) {
  mkdirSync(dirname(`dist/${path}`), { recursive: true });
  writeFileSync(`dist/${path}`, contents);
}

const engine = gzipSync(readFileSync(".tools/engine.wasm"));
const { script, style } = await bundle("src/main.ts");
// Inside a script element, this would change how its end is found.
const inlineScript = script.replaceAll("<!--", "\\x3c!--");

/** @param {Record<string, string>} parts */
function page(parts) {
  /** @type {Record<string, string>} */
  const all = { ...parts, style, script: inlineScript, digest: digest(inlineScript).toString("base64") };
  return readFileSync("src/index.html", "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => all[name]);
}

rmSync("dist", { recursive: true, force: true });
const engineName = `engine-${digest(engine).toString("hex").slice(0, 12)}.bin`;
write(`site/${engineName}`, engine);
write("site/index.html", page({ engine: engineName, head: "" }));
write("rules.html", page({ engine: `data:application/gzip;base64,${engine.toString("base64")}`, head: "" }));
