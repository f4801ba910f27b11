/** @file The built app on a static host of its own, and a browser that visits it. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after } from "node:test";

import { launch } from "../../tests/browser/programs.js";

export const DIST = new URL("../dist/", import.meta.url);

export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true };

const MEDIA_TYPES = { ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml" };

export const browser = await launch();
after(() => browser.close());

/** Serves a folder under a path of some depth while the test lasts. `change` may alter a file on its way. */
export async function host(test, { folder = new URL("site/", DIST), change = (_name, bytes) => bytes } = {}) {
  const server = createServer(async ({ url }, response) => {
    const name = url.replace(/^\/some\/path\/|\?.*/g, "") || "index.html";
    const bytes = await readFile(new URL(`./${name}`, folder)).catch(() => undefined);
    response.writeHead(bytes ? 200 : 404, { "content-type": MEDIA_TYPES[extname(name)] ?? "application/octet-stream" });
    response.end(bytes && change(name, bytes));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  test.after(stop);
  return { address: `http://127.0.0.1:${server.address().port}/some/path/`, stop };
}

/** A browser that has stored nothing. The test fails if a script throws, or if another host is asked for anything. */
export async function newUser(test, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
  const mishaps = [];
  context.on("weberror", (error) => mishaps.push(error.error().message));
  context.on(
    "request",
    (request) => /^https?:\/\/(?!127\.0\.0\.1:)/.test(request.url()) && mishaps.push(request.url()),
  );
  test.after(async () => {
    await context.close();
    assert.deepEqual(mishaps, []);
  });
  return context;
}

/** A new tab of a user, at an address. */
export async function visit(user, address) {
  const page = await user.newPage();
  await page.goto(address);
  return page;
}

/** The app as a new user first sees it, at an address such as `#sheet?target=gamma`. */
export async function openApp(test, fragment = "", options = {}) {
  return visit(await newUser(test, options), (await host(test)).address + fragment);
}

/** The page inside the frame of a live sheet. */
export function sheetOf(page) {
  return page.frameLocator(".live-sheet iframe");
}
