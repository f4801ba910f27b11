import assert from "node:assert/strict";
import { test } from "node:test";

import { IS_FIREFOX } from "../../tests/browser/programs.js";
import {
  ANN,
  DIST,
  GAME,
  PHONE,
  enter,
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
} from "./support.js";

for (const form of ["the site", "the one file"]) {
  test(`${form} opens an example, and keeps what is played`, async (t) => {
    const address = form === "the site" ? (await host(t)).address : new URL("rules.html", DIST).href;
    const page = await visit(await newUser(t), address);
    await page.getByRole("link", { name: "Vivi" }).click();
    await sheetOf(page).locator("#first-actions button").first().click();
    await sheetOf(page).locator("#tray input").first().fill("7");
    await sheetOf(page).locator("#tray .primary").click();
    await sheetOf(page).getByText("Saved in vivi.rules").waitFor();
    await soon(async () => assert.match((await stored(page))["vivi.rules"], /damage\w* = 7/));
    await page.reload();
    await sheetOf(page).locator("#open-log").click();
    await sheetOf(page).locator(".drawer").getByText("Take damage").first().waitFor();
    await page.getByRole("link", { name: "Home" }).click();
    await page.getByRole("button", { name: "More for Vivi" }).click();
    await page.getByRole("button", { name: "Edit the text" }).click();
    await page.getByText("No mistakes").waitFor();
  });
}

test("a new character has a file from the start, with the optional rules that were ticked", async (t) => {
  const page = await openApp(t, "", IS_FIREFOX ? {} : PHONE);
  await page.getByRole("article", { name: "BESM d20" }).getByRole("button", { name: "New character" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Sir Robin");
  await page.getByText("Optional rules").click();
  await page.getByLabel("No mooks").check();
  await page.getByRole("button", { name: "Start building" }).click();
  await sheetOf(page).locator("#name").waitFor();
  const expected = /^use besm\nuse besm.gritty_crowds\n\ncharacter SirRobin \{/;
  await soon(async () => assert.match((await stored(page))["sir_robin.rules"], expected));
  assert.match(page.url(), /#sheet\?target=sir_robin.rules&character=SirRobin/);
});

test("one tap chooses the rest of a new character, and one takes that back", async (t) => {
  const page = await openApp(t, "#sheet?target=srd5&new=Foe");
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message) {
      postMessage.call(this, message.replace?.(/"seed":\d+}$/, '"seed":1}') ?? message);
    };
  });
  await enter(sheetOf(page).getByLabel("Character level"), "5");
  const text = async () => (await stored(page))["foe.rules"];
  await soon(async () => assert.match(await text(), /level 5/));
  const before = await text();
  await sheetOf(page).getByRole("button", { name: "Choose the rest for me" }).click();
  await sheetOf(page).getByText("The rest is chosen").waitFor();
  await sheetOf(page).locator("#guide.complete").waitFor();
  await soon(async () => assert.match(await text(), /race = \w+/));
  await sheetOf(page).locator("#undo").click();
  await soon(async () => assert.equal(await text(), before));
});

test("a book's other sheets are offered as such, and not as optional rules", async (t) => {
  const page = await openApp(t);
  const book = page.getByRole("article", { name: "Fifth edition SRD" });
  await book.getByRole("button", { name: "New companion" }).waitFor();
  await book.getByRole("button", { name: "New character" }).click();
  const offered = await page.locator("label.option input").evaluateAll((boxes) => boxes.map((box) => box.value));
  assert.ok(offered.includes("srd5.flanking") && !offered.includes("srd5.companion"), String(offered));
  await page.getByRole("button", { name: "Cancel" }).click();
  await book.getByRole("link", { name: "An ambush" }).click();
  await sheetOf(page).getByRole("heading", { name: "Ambush at the ford" }).waitFor();
});

test("a new character of her own book leaves the one that the book has alone", async (t) => {
  const [page, game] = [await openApp(t), `${GAME}character Ann { might = 9 }\n`];
  await openFiles(page, { "game.rules": game });
  await page.getByRole("article", { name: "Brawl" }).getByRole("button", { name: "New character" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Bob");
  await page.keyboard.press("Enter");
  await setMight(page, 5);
  await shows(page, 10);
  await soon(async () => assert.match((await stored(page))["bob.rules"], /character Bob \{\s*might = 5/));
  assert.equal((await stored(page))["game.rules"], game);
});

test("a sheet that cannot be shown says why, and appears once its book is there", async (t) => {
  const user = await newUser(t);
  const page = await visit(user, `${(await host(t)).address}#sheet?target=ann.rules`);
  await page.getByRole("alert").getByText("ann.rules").waitFor();
  await openFiles(await visit(user, page.url().split("#")[0]), { "game.rules": GAME, "ann.rules": ANN });
  await page.bringToFront();
  await shows(page, 8);
});

test("printing takes the whole sheet, and nothing of the app", async (t) => {
  const page = await openApp(t, "#sheet?target=gamma&character=Yuna");
  await sheetOf(page).locator("#play").waitFor();
  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  assert.ok(await page.getByRole("heading", { name: "Spells" }).first().isVisible());
  assert.ok(await page.getByRole("link", { name: "Home" }).isHidden());
  await page.evaluate(() => dispatchEvent(new Event("afterprint")));
  assert.ok(await page.getByRole("link", { name: "Home" }).isVisible());
  assert.equal(await sheetOf(page).locator("#books").textContent(), "Final Fantasy d20 Gamma");
  if (!IS_FIREFOX) assert.ok((await page.pdf()).toString("latin1").match(/\/Type \/Page\b/g).length > 1);
});

test("long work can be stopped, and the engine goes on with the same files", async (t) => {
  // Firefox logs an error without a message when a worker is ended in the middle of a call.
  const page = await openApp(t, "", { harmless: IS_FIREFOX && "undefined" });
  const values = Array.from({ length: 60 }, (_, at) => `v${at} = sum([n * ${at} for n in 1..900000])`).join("\n");
  const party = Array.from({ length: 30 }, (_, at) => `character C${at} {}`).join("\n");
  const reads = Array.from({ length: 30 }, (_, at) => `w${at} = (C${at} from "slow.rules").v1`).join("\n");
  await openFiles(page, {
    "game.rules": GAME,
    "ann.rules": ANN,
    "slow.rules": `book slow\n${values}\n${party}`,
    "top.rules": `use "slow.rules"\n${reads}\ncharacter Top {}`,
  });
  // Stop is offered and pressed as soon as the work has begun, so that no machine is done before that.
  await page
    .getByRole("link", { name: "Top" })
    .first()
    .evaluate((link) => {
      const { setTimeout } = window;
      window.setTimeout = (offer, pause, ...rest) => {
        if (pause !== 2000) return setTimeout(offer, pause, ...rest);
        window.setTimeout = setTimeout;
        return setTimeout(() => (offer(), document.querySelector("#alert-working button").click()), 50);
      };
      link.click();
    });
  await page.getByText("The work was stopped.").waitFor();
  await page.getByRole("link", { name: "Home" }).click();
  await page.getByRole("link", { name: "Ann" }).first().click();
  await shows(page, 8);
});

test("an engine that dies starts again, and the sheet goes on", async (t) => {
  const user = await newUser(t);
  await user.addInitScript(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message) {
      if (!window.isDoomed || !String(message).includes('"change"')) return postMessage.call(this, message);
      window.isDoomed = false;
      this.terminate();
      this.dispatchEvent(new ErrorEvent("error", { message: "out of memory" }));
    };
  });
  const page = await visit(user, (await host(t)).address);
  await openFiles(page, { "game.rules": GAME, "ann.rules": ANN });
  await page.getByRole("link", { name: "Ann" }).first().click();
  await setMight(page, 5);
  await shows(page, 10);
  await page.evaluate(() => (window.isDoomed = true));
  await setMight(page, 6);
  await sheetOf(page).getByText("has started again").waitFor();
  await shows(page, 10);
  await setMight(page, 7);
  await shows(page, 14);
});
