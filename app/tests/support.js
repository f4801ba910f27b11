/** @file The built app on a static host of its own, and a browser that visits it. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after } from "node:test";
import { setTimeout } from "node:timers/promises";

import { zipSync } from "fflate";

import { launch } from "../../tests/browser/programs.js";

export const DIST = new URL("../dist/", import.meta.url);

export const FROZEN = new URL("../../tests/frozen/kept/", import.meta.url);

export const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true };

/** How many milliseconds a test waits for anything. Only one that fails takes so long, however busy the machine is. */
const PATIENCE = 60_000;

const MEDIA_TYPES = { ".html": "text/html", ".js": "text/javascript", ".png": "image/png" };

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
export async function newUser(test, { harmless, ...options } = {}) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
  context.setDefaultTimeout(PATIENCE);
  // The news of a refusal would move the page at any moment, also under a click.
  await context.addInitScript(() => Object.assign(navigator.storage ?? {}, { persist: async () => true }));
  const mishaps = [];
  context.on("weberror", (error) => mishaps.push(error.error().message));
  context.on(
    "request",
    (request) => /^https?:\/\/(?!127\.0\.0\.1:)/.test(request.url()) && mishaps.push(request.url()),
  );
  test.after(async () => {
    await context.close();
    assert.deepEqual(
      mishaps.filter((it) => it !== harmless),
      [],
    );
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

/** Holds back all that a page says to its workers from now on, until the function that this gives is called. */
export async function holdTheEngine(page) {
  await page.evaluate(holdWorkers);
  return () => page.evaluate(() => window.release());
}

/** The same, as a script for a page. */
export function holdWorkers() {
  if (window !== top) return;
  const [{ postMessage }, held] = [Worker.prototype, []];
  Worker.prototype.postMessage = function (...message) {
    held.push(() => postMessage.apply(this, message));
  };
  window.release = () => {
    Worker.prototype.postMessage = postMessage;
    for (const send of held) send();
  };
}

/** Opens files on the first screen, by dropping them there. */
export async function openFiles(page, files) {
  await page.locator("#files").waitFor();
  const drop = (files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.querySelector("#notice").textContent = "";
    document.querySelector("main").dispatchEvent(Object.assign(new Event("drop"), { dataTransfer }));
  };
  await page.evaluate(
    drop,
    Object.entries(files).map(([name, contents]) => [name, [...Buffer.from(contents)]]),
  );
  await page.locator("#notice:not(:empty), #alert-failure").first().waitFor();
}

/** A zip archive of these texts. */
export function zip(files) {
  return zipSync(Object.fromEntries(Object.entries(files).map(([path, contents]) => [path, Buffer.from(contents)])));
}

/** The texts in the browser's database, by their paths. */
export function stored(page) {
  return page.evaluate(async () => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await done(indexedDB.open("rules"));
    const files = await done(database.transaction("files").objectStore("files").getAll());
    database.close();
    return Object.fromEntries(files.map(({ path, bytes }) => [path, new TextDecoder().decode(bytes)]));
  });
}

/** Waits until a check passes. */
export async function soon(check) {
  for (const end = Date.now() + PATIENCE; Date.now() < end;) {
    try {
      return await check();
    } catch {
      await setTimeout(100);
    }
  }
  return check();
}

/** Replaces what a field holds, key by key, and leaves it by Enter. */
export async function enter(field, text) {
  await field.selectText();
  await field.page().keyboard.type(text);
  await field.page().keyboard.press("Enter");
}

/** A small game, and a character of it whose punch is 8. */
export const GAME = `book game "Brawl"
input might: Int = 1
punch = 2 * might
hit = d6 + might
section Main { show punch, hit }
`;
export const ANN = 'use "game.rules"\n\ncharacter Ann { might = 4 }\n';

/** Gives a character of {@link GAME} another might, in the builder. */
export async function setMight(page, might) {
  await sheetOf(page).locator("#live > *").last().waitFor();
  if (await sheetOf(page).locator("#to-build").count()) await sheetOf(page).locator("#to-build").click();
  await enter(sheetOf(page).locator("[data-input=might] input"), String(might));
}

/** Waits until a sheet shows this value. */
export function shows(page, value) {
  return sheetOf(page).locator("#sheet .value").getByText(String(value), { exact: true }).first().waitFor();
}

/** The page inside the frame of a live sheet. */
export function sheetOf(page) {
  return page.frameLocator(".live-sheet iframe");
}
