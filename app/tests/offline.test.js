import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { IS_FIREFOX } from "../../tests/browser/programs.js";
import { ANN, DIST, GAME, host, newUser, openFiles, shows, soon, stored, visit } from "./support.js";

const isKept = (page) => page.waitForFunction(() => navigator.serviceWorker.controller?.state === "activated");

test("the site is at most 3 MB, compressed", () => {
  const sizes = readdirSync(new URL("site", DIST)).map(
    (name) => gzipSync(readFileSync(new URL(`site/${name}`, DIST))).length,
  );
  assert.ok(sizes.reduce((sum, size) => sum + size) <= 3_000_000, String(sizes));
});

test("after one visit the site works without its host, and can be installed", async (t) => {
  const [user, { address, stop }] = [await newUser(t), await host(t)];
  const first = await visit(user, address);
  await openFiles(first, { "game.rules": GAME, "ann.rules": ANN });
  await isKept(first);
  if (!IS_FIREFOX) {
    const { installabilityErrors } = await (await user.newCDPSession(first)).send("Page.getInstallabilityErrors");
    assert.deepEqual(
      installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
      [],
    );
  }
  stop();
  await shows(await visit(user, `${address}index.html#sheet?target=ann.rules`), 8);
  await (await visit(user, `${address}#edit?file=ann.rules`)).getByText("No mistakes").waitFor();
  const startOfTheEngine = async () => {
    const kept = await fetch(document.getElementById("screen").dataset.engine);
    return new TextDecoder().decode((await kept.arrayBuffer()).slice(0, 4));
  };
  assert.equal(await first.evaluate(startOfTheEngine), "\0asm");
});

test("a new version is offered, takes the place of the old, and loses nothing", async (t) => {
  let isNew = false;
  const change = (name, bytes) => {
    if (!isNew || !/\.(html|js)$/.test(name)) return bytes;
    return String(bytes)
      .replace("<body>", '<body id="new">')
      .replace(/"[0-9a-f]{64}"/, '"next"');
  };
  const page = await visit(await newUser(t), (await host(t, { change })).address);
  await openFiles(page, { "game.rules": GAME, "ann.rules": ANN });
  await isKept(page);
  const other = await visit(page.context(), page.url());
  await other.locator("#files").waitFor();
  isNew = true;
  await other.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await other.getByRole("button", { name: "Later" }).click();
  await page.bringToFront();
  await page.getByRole("button", { name: "Use it now" }).click();
  await page.locator("body#new").getByRole("link", { name: "Ann" }).first().click();
  await shows(page, 8);
  await other.getByRole("button", { name: "Use it now" }).waitFor();
  assert.deepEqual(await stored(page), { "ann.rules": ANN, "game.rules": GAME });
  await soon(async () => assert.match(String(await page.evaluate(() => caches.keys())), /^rules \S+ next$/));
});
