/** @file Compresses the compiled engine, and has it prepare its first answers. With gzip the site would pass its 3 MB. */

import { readFileSync, writeFileSync } from "node:fs";
import { brotliCompressSync, constants } from "node:zlib";

import { build } from "esbuild";

const [path, quality] = process.argv.slice(2);
const compiled = readFileSync(path);

const params = { [constants.BROTLI_PARAM_QUALITY]: Number(quality), [constants.BROTLI_PARAM_LGWIN]: 24 };
writeFileSync(".tools/engine.bin", brotliCompressSync(compiled, { params }));

const outfile = ".tools/prepare.js";
await build({
  entryPoints: ["src/prepared/prepare.ts"],
  bundle: true,
  format: "esm",
  loader: { ".rules": "text" },
  outfile,
});
/** @type {typeof import("../src/prepared/prepare.ts")} */
const { prepare } = await import(`../${outfile}`);
writeFileSync(".tools/prepared.json", JSON.stringify(await prepare(WebAssembly.compile(compiled))));
