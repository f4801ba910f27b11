import assert from "node:assert/strict";
import { test } from "node:test";

import {
  ANN,
  GAME,
  holdWorkers,
  host,
  newUser,
  openFiles,
  setMight,
  sheetOf,
  shows,
  soon,
  stored,
  visit,
} from "./support.js";

/** A new tab whose engine hears nothing until `release()` is called there. */
async function visitWithoutEngine(user, address) {
  const page = await user.newPage();
  await page.addInitScript(holdWorkers);
  await page.goto(address);
  return page;
}

const lastSheet = (page) => page.evaluate(() => localStorage.getItem("last-sheet"));

test("the books and an example are there before the engine, and a tap waits for it", async (t) => {
  const page = await visitWithoutEngine(await newUser(t), (await host(t)).address);
  await page.getByRole("link", { name: "Vivi" }).click();
  await page.getByRole("heading", { name: "Vivi" }).waitFor();
  await sheetOf(page).locator("#first-actions button").first().click();
  await page.getByText("the rules are still loading").waitFor();
  await page.evaluate(() => window.release());
  await sheetOf(page).locator("#tray input").first().fill("7");
  await sheetOf(page).locator("#tray .primary").click();
  await soon(async () => assert.match((await stored(page))["vivi.rules"], /damage\w* = 7/));
});

test("what an example shows first is what the engine then draws", async (t) => {
  const page = await visitWithoutEngine(
    await newUser(t),
    `${(await host(t)).address}#sheet?target=srd5&character=Bren`,
  );
  const contents = sheetOf(page).locator("#live:has(#play)");
  const first = await contents.innerHTML();
  await contents.evaluate(
    () => new Promise((resolve) => (document.addEventListener("shown", () => resolve()), top.release())),
  );
  assert.equal(await contents.innerHTML(), first);
});

test("her last character is there before the engine, but never as it was before a change", async (t) => {
  const user = await newUser(t);
  const page = await visit(user, (await host(t)).address);
  await openFiles(page, { "game.rules": GAME, "ann.rules": ANN });
  await page.getByRole("link", { name: "Ann" }).first().click();
  await setMight(page, 5);
  await shows(page, 10);
  await soon(async () => assert.ok(await lastSheet(page)));
  const address = page.url();
  await page.close();

  const next = await visitWithoutEngine(user, address);
  await shows(next, 10);
  await next.evaluate(() => window.release());
  await next.getByRole("link", { name: "Home" }).click();
  await openFiles(next, { "other.rules": GAME });
  assert.equal(await lastSheet(next), null);
});

test("a player who throws her own dice keeps that on an example", async (t) => {
  const page = await visit(await newUser(t), (await host(t)).address);
  await page.evaluate(() => localStorage.setItem("own-dice", "true"));
  await page.getByRole("link", { name: "Vivi" }).click();
  await sheetOf(page).locator("#sheet .rolls").first().click();
  await sheetOf(page).locator("#own-throw").waitFor();
});
