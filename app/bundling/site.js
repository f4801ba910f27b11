/** @file Writes dist/rules.html, which has everything inside, and dist/site/, which loads each part when it is needed. */

import { createHash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { basename } from "node:path";

import { termsOfBooks, bundle, bundleModules, engine, write } from "./parts.js";
import { preparedAnswers } from "./prepared.js";

/** @param {(string | Uint8Array)[]} parts */
const digest = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest();

const MAIN = "src/main.ts";
const engineVersion = digest(engine).toString("hex").slice(0, 12);
const engineName = `engine-${engineVersion}.bin`;
const icon = `data:image/svg+xml;base64,${readFileSync("src/offline/icon.svg", "base64")}`;

/** @param {boolean} hasOpenings */
const options = (hasOpenings) => ({
  define: { TERMS_OF_BOOKS: JSON.stringify(termsOfBooks) },
  plugins: [preparedAnswers({ engineVersion, hasOpenings })],
});

const { script: bundled, style } = await bundle(MAIN, options(false));

/** @param {{ engine: string, head: string, script: string, scriptSource: string }} own */
function page(own) {
  /** @type {Record<string, string>} */
  const parts = { ...own, style, icon };
  return readFileSync("src/index.html", "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);
}

function oneFile() {
  // Inside a script element, this would change how its end is found.
  const script = bundled.replaceAll("<!--", "\\x3c!--");
  return page({
    engine: `data:application/octet-stream;base64,${engine.toString("base64")}`,
    head: "",
    script: `<script>${script}</script>`,
    scriptSource: `'sha256-${digest(script).toString("base64")}'`,
  });
}

/** The site's files by their names. */
async function site() {
  const parts = await bundleModules(MAIN, { ...options(true), splitting: true, entryNames: "[name]-[hash]" });
  const [[main, { imports }]] = Object.entries(parts.metafile.outputs).filter(([, it]) => it.entryPoint === MAIN);
  const neededAtOnce = imports.filter(({ kind }) => kind === "import-statement");
  const scripts = parts.outputFiles.filter(({ path }) => path.endsWith(".js"));
  const head = [
    ...neededAtOnce.map(({ path }) => `<link rel="modulepreload" href="${basename(path)}">`),
    `<link rel="preload" href="${engineName}" as="fetch" crossorigin fetchpriority="low">`,
    `<link rel="manifest" href="manifest.json">`,
    `<link rel="apple-touch-icon" href="icon.png">`,
  ].join("\n");
  const script = `<script type="module" src="${basename(main)}"></script>`;
  return {
    "index.html": page({ engine: engineName, head, script, scriptSource: "'self'" }),
    ...Object.fromEntries(scripts.map(({ path, text }) => [basename(path), text])),
    [engineName]: engine,
    "manifest.json": readFileSync("src/offline/manifest.json"),
    "icon.png": readFileSync("src/offline/icon.png"),
  };
}

write("rules.html", oneFile());

const files = await site();
const SITE = JSON.stringify({
  version: digest(...Object.values(files)).toString("hex"),
  files: Object.keys(files).map((name) => name.replace("index.html", "./")),
  engine: engineName,
});
rmSync("dist/site", { recursive: true, force: true });
for (const [name, contents] of Object.entries(files)) write(`site/${name}`, contents);
write("site/service-worker.js", (await bundle("src/offline/service-worker.ts", { define: { SITE } })).script);
