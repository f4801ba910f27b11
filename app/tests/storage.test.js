import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { unzipSync } from "fflate";

import { RULES } from "../../tests/browser/programs.js";
import {
  ANN,
  FROZEN,
  GAME,
  host,
  newUser,
  openApp,
  openFiles,
  setMight,
  sheetOf,
  shows,
  soon,
  stored,
  visit,
  zip,
} from "./support.js";

/** Two tabs of one user, both on Ann's sheet. */
async function twoTabs(t, prepare) {
  const [user, { address }] = [await newUser(t), await host(t)];
  const first = await visit(user, address);
  await openFiles(first, { "game.rules": GAME, "ann.rules": ANN });
  await soon(async () => assert.equal((await stored(first))["ann.rules"], ANN));
  await first.getByRole("link", { name: "Ann" }).first().click();
  await shows(first, 8);
  if (prepare) await user.addInitScript(prepare);
  const second = await visit(user, first.url());
  await shows(second, 8);
  return [first, second];
}

/** The name and the bytes of what a click offers as a download. */
async function download(page, control) {
  await page.evaluate(() => {
    const { createObjectURL } = URL;
    let blob;
    URL.createObjectURL = (made) => createObjectURL((blob = made));
    window.offered = new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = async function () {
        resolve([this.download, [...new Uint8Array(await blob.arrayBuffer())]]);
      };
    });
  });
  await control.click();
  const [name, bytes] = await page.evaluate(() => window.offered);
  return [name, Buffer.from(bytes)];
}

test("a tab follows what another does, and their rolls share one log", async (t) => {
  const [first, second] = await twoTabs(t);
  const logged = async () => Object.entries(await stored(first)).find(([path]) => path.endsWith("log.json"))[1];
  for (const [count, page] of [second, first, second].entries()) {
    await page.bringToFront();
    await sheetOf(page).locator("#sheet .rolls").click();
    await soon(async () => assert.equal((await logged()).match(/"time"/g).length, count + 1));
  }
  await setMight(second, 6);
  await first.bringToFront();
  await shows(first, 12);
});

test("a tab that has missed another's change overwrites nothing", async (t) => {
  const deaf = () => {
    window.BroadcastChannel = class {
      postMessage() {}
    };
    addEventListener("visibilitychange", (event) => event.stopImmediatePropagation(), true);
  };
  const [first, second] = await twoTabs(t, deaf);
  await first.bringToFront();
  await setMight(first, 5);
  await soon(async () => assert.match((await stored(first))["ann.rules"], /might = 5/));
  await second.bringToFront();
  await setMight(second, 6);
  await second.getByText("this tab’s version is now ann_2.rules").waitFor();
  const files = await stored(second);
  assert.deepEqual([files["ann.rules"], files["ann_2.rules"]], [ANN.replace("4", "5"), ANN.replace("4", "6")]);
});

test("full storage is said plainly, and the work is stored once there is room", async (t) => {
  const page = await openApp(t);
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (file) {
      if (!window.hasRoom && file.path === "ann.rules") throw new DOMException("full", "QuotaExceededError");
      return put.call(this, file);
    };
  });
  await openFiles(page, { "game.rules": GAME, "ann.rules": ANN });
  await page.getByText("storage is full").waitFor();
  const [, archive] = await download(page, page.locator("#alerts").getByText("Download everything"));
  assert.equal(String(Buffer.from(unzipSync(archive)["ann.rules"])), ANN);
  await page.evaluate(() => (window.hasRoom = true));
  await page.getByRole("button", { name: "Try again" }).click();
  await page.getByText("storage is full").waitFor({ state: "hidden" });
  assert.deepEqual(await stored(page), { "ann.rules": ANN, "game.rules": GAME });
});

test("storage that is refused is said plainly, and the app works without it", async (t) => {
  const user = await newUser(t);
  await user.addInitScript(() => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("no", "SecurityError");
    };
  });
  const page = await visit(user, (await host(t)).address);
  await page.getByText("refuses to store your files").waitFor();
  await openFiles(page, { "game.rules": GAME, "ann.rules": ANN });
  await page.getByRole("link", { name: "Ann" }).first().click();
  await shows(page, 8);
});

test("persistent storage is asked for with the first file, and a refusal is told once", async (t) => {
  const user = await newUser(t);
  await user.addInitScript(() =>
    Object.assign(navigator.storage ?? {}, { persist: async () => !(window.hasAsked = true) }),
  );
  const page = await visit(user, (await host(t)).address);
  await page.locator("#files").waitFor();
  assert.equal(await page.evaluate(() => window.hasAsked), undefined);
  await openFiles(page, { "game.rules": GAME });
  await page.locator("#alert-unpromised").getByRole("button").click();
  await page.reload();
  await openFiles(page, { "ann.rules": ANN });
  await page.waitForFunction(() => window.hasAsked);
  assert.ok(await page.locator("#alert-unpromised").isHidden());
});

test("the whole lot is downloaded, read by the command unchanged, and opened again", async (t) => {
  const workbooks = ["workbooks.rules", "magic.xlsx", "magic.ods"];
  const files = {
    "game.rules": `\ufeff${GAME.replaceAll("\n", "\r\n")}`,
    "ann.rules": ANN,
    ...Object.fromEntries(workbooks.map((name) => [`é/${name}`, readFileSync(new URL(`../reading/${name}`, FROZEN))])),
  };
  const page = await openApp(t);
  await openFiles(page, { "mine.zip": zip(files) });
  await page.getByRole("link", { name: "Ann" }).first().click();
  await sheetOf(page).locator("#sheet .rolls").click();
  await setMight(page, 5);
  await shows(page, 10);
  await page.getByRole("link", { name: "Home" }).click();
  const [, archive] = await download(page, page.getByText("Download everything"));

  const folder = mkdtempSync(join(tmpdir(), "rules-"));
  t.after(() => rmSync(folder, { recursive: true }));
  for (const [path, bytes] of Object.entries(unzipSync(archive))) {
    if (path in files && path !== "ann.rules") assert.deepEqual(Buffer.from(bytes), Buffer.from(files[path]), path);
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }
  assert.equal(String(execFileSync(RULES, ["eval", "ann.rules", "punch"], { cwd: folder })), "10\n");

  const other = await openApp(t);
  await openFiles(other, { "all.zip": archive });
  const before = await stored(page);
  assert.ok(Object.keys(before).some((path) => path.endsWith("log.json")));
  await soon(async () => assert.deepEqual(await stored(other), before));
});

test("a character is downloaded with what it needs, and deleted with its log", async (t) => {
  const page = await openApp(t);
  await openFiles(page, { "game.rules": GAME, "ann.rules": ANN, "notes.csv": "a,b" });
  await page.getByRole("link", { name: "Ann" }).first().click();
  await sheetOf(page).locator("#sheet .rolls").click();
  await soon(async () => assert.equal(Object.keys(await stored(page)).length, 4));
  await page.getByRole("link", { name: "Home" }).click();
  await page.getByRole("button", { name: "More for Ann" }).click();
  const [name, archive] = await download(page, page.getByRole("dialog").getByText("Download"));
  assert.deepEqual([name, Object.keys(unzipSync(archive))], ["ann.zip", ["ann.rules", "game.rules"]]);
  await page.getByRole("button", { name: "More for Ann" }).click();
  await page.getByRole("dialog").getByText("Delete").click();
  await page.getByRole("dialog", { name: "Delete ann.rules?" }).getByRole("button", { name: "Delete" }).click();
  await soon(async () => assert.deepEqual(Object.keys(await stored(page)), ["game.rules", "notes.csv"]));
});

test("opening files overwrites nothing, and bad archives are refused", async (t) => {
  const [page, bob] = [await openApp(t), ANN.replace("Ann", "Bob")];
  await openFiles(page, { "game.rules": GAME, "ann.rules": ANN });
  await openFiles(page, { "ann.rules": bob });
  await openFiles(page, { "ann.rules": bob });
  await openFiles(page, { "book.rules": "x = 1" });
  for (const [archive, words] of [
    [zip({ "../up.rules": "x = 1", "a.rules": "" }), "cannot be the name"],
    [zip({ a: "", "a/b.rules": "" }), "cannot be the name"],
    [zip({ "big.rules": " ".repeat((16 << 20) + 1) }), "limit of 16 MB"],
    ["no archive at all, but long enough for one", "no whole zip archive"],
  ]) {
    await openFiles(page, { "bad.zip": archive });
    assert.match(await page.locator("#alert-failure").textContent(), new RegExp(words));
    await page.locator("#alert-failure button").click();
  }
  const expected = { "ann.rules": ANN, "ann_2.rules": bob, "book/book.rules": "x = 1", "game.rules": GAME };
  await soon(async () => assert.deepEqual(await stored(page), expected));
});

test("what the first release stored still opens", async (t) => {
  const { address } = await host(t);
  const page = await visit(await newUser(t), `${address}icon.png`);
  await page.evaluate(
    async ({ name, version, store, keyPath, records }) => {
      const request = indexedDB.open(name, version);
      request.onupgradeneeded = () => {
        const files = request.result.createObjectStore(store, { keyPath });
        for (const record of records) files.put({ ...record, bytes: new Uint8Array(record.bytes) });
      };
      await new Promise((resolve) => (request.onsuccess = resolve));
      request.result.close();
    },
    JSON.parse(readFileSync(new URL("app.json", FROZEN))).database,
  );
  await page.goto(address);
  await page.getByRole("link", { name: "Ann" }).first().click();
  await shows(page, 42);
});
