/** @file Writes dist/site/ and dist/rules.html. Both are one page with its script and its style inside. */

import { createHash } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";

import { termsOfBooks, bundle, engine, write } from "./parts.js";

/** @param {(string | Uint8Array)[]} parts */
const digest = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest();

const { script: bundled, style } = await bundle("src/main.ts", { TERMS_OF_BOOKS: JSON.stringify(termsOfBooks) });
// Inside a script element, this would change how its end is found.
const script = bundled.replaceAll("<!--", "\\x3c!--");
const icon = `data:image/svg+xml;base64,${readFileSync("src/offline/icon.svg", "base64")}`;

/** @param {{ engine: string, head: string }} own */
function page(own) {
  /** @type {Record<string, string>} */
  const parts = { ...own, style, script, icon, digest: digest(script).toString("base64") };
  return readFileSync("src/index.html", "utf8").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);
}

write("rules.html", page({ engine: `data:application/octet-stream;base64,${engine.toString("base64")}`, head: "" }));

const engineName = `engine-${digest(engine).toString("hex").slice(0, 12)}.bin`;
const head = [
  `<link rel="preload" href="${engineName}" as="fetch" crossorigin>`,
  `<link rel="manifest" href="manifest.json">`,
  `<link rel="apple-touch-icon" href="icon.png">`,
].join("\n");
const site = {
  "index.html": page({ engine: engineName, head }),
  [engineName]: engine,
  "manifest.json": readFileSync("src/offline/manifest.json"),
  "icon.png": readFileSync("src/offline/icon.png"),
};
const files = Object.keys(site).map((name) => name.replace("index.html", "./"));
const SITE = JSON.stringify({ version: digest(...Object.values(site)).toString("hex"), files });

rmSync("dist/site", { recursive: true, force: true });
for (const [name, contents] of Object.entries(site)) write(`site/${name}`, contents);
write("site/service-worker.js", (await bundle("src/offline/service-worker.ts", { SITE })).script);
