import assert from "node:assert/strict";
import { test } from "node:test";

import { FILES, GAME, HOUSE, append, edit, line, pane } from "./author-support.js";
import { PHONE, holdTheEngine, openApp, sheetOf } from "./support.js";

const BOOK = "house/book.rules";

test("a first house rule works at once, and leads into the bundled book", async (t) => {
  const page = await openApp(t, "#edit?for=gamma");
  await page.getByLabel("What your rules are called").fill("Thursday night");
  await page.keyboard.press("Enter");
  await page.getByLabel("Try it on").selectOption("Vivi");
  await page.locator("#pane-changes li", { hasText: /^Defense14 → 15/ }).waitFor();
  await (await pane(page, "Tests")).getByText("1 passed, 0 failed").waitFor();
  await page.locator(".as-value", { hasText: "defense" }).click({ modifiers: ["Control"] });
  await page.getByText("This is the book's own text").waitFor();
  await page.keyboard.type("x");
  await line(page, /^defense.* = 10 \+/);
  await page.getByRole("button", { name: "Back to thursday_night/book.rules" }).click();
  await line(page, "amend defense");
});

test("every book, and a game of her own, starts without a mistake", async (t) => {
  const page = await openApp(t, "#edit");
  await page.getByRole("button", { name: "Start" }).waitFor();
  const books = await page.locator("form option").evaluateAll((options) => options.map((it) => it.value));
  assert.ok(books.includes("srd5") && books.includes(""));
  for (const book of books) {
    await page.evaluate((book) => (location.hash = `#edit?for=${book}`), book);
    await page.getByRole("button", { name: "Start" }).click();
    await page.getByText("No mistakes").waitFor();
    if (book) await page.locator("#pane-changes").getByText("→").first().waitFor();
    else await sheetOf(page).getByRole("heading", { name: "Sneak" }).waitFor();
  }
});

test("a screen that has been left takes no taps while the next is on its way", async (t) => {
  const page = await openApp(t, "#edit");
  const box = await page.getByRole("button", { name: "Start" }).boundingBox();
  const release = await holdTheEngine(page);
  await page.evaluate(
    () => new Promise((resolve) => ([onhashchange, location.hash] = [() => resolve(), "#edit?for=besm"])),
  );
  await page.mouse.click(box.x + 5, box.y + 5);
  assert.ok(await page.locator("form .primary").isEnabled());
  await release();
  await page.getByRole("button", { name: "Start" }).click();
  await line(page, "use besm");
});

test("each pane follows the text, for an example and for a character of her own", async (t) => {
  const page = await edit(t, BOOK, { ...FILES, "ann.rules": 'use "tiny"\ncharacter Ann { might = 8 }\n' });
  const changes = page.locator("#pane-changes");
  await changes.getByText("15 → 16").waitFor();
  await page.getByLabel("Try it on").selectOption("Ann");
  await changes.getByText("18 → 19").waitFor();
  await page.locator(".hint", { hasText: "19" }).waitFor();
  await append(page, "amend blow = previous + ");
  await changes.getByText("This waits for a mistake to be mended").waitFor();
  await page.keyboard.type("2");
  await changes.getByText(/d6 \+ 8 → 1?d6 \+ 10/).waitFor();

  const odds = await pane(page, "Odds");
  await odds.getByRole("textbox").fill("chance(blow >= 14)");
  await odds.getByText(/With your rules\s*50%.*Without them\s*16\.\d+%/).waitFor();

  const tests = await pane(page, "Tests");
  await append(page, '\ntest "guarded" { expect guard == 13');
  await tests.getByText("0 passed, 1 failed").waitFor();
  await tests.getByText("Guard = 14").waitFor();

  await pane(page, "Sheet");
  await sheetOf(page).getByRole("heading", { name: "Ann" }).waitFor();
  await append(page, "\nrule Blessed { guard += 100");
  await sheetOf(page).getByText("119").locator("visible=true").first().waitFor();

  const reference = (await pane(page, "Reference")).frameLocator("iframe");
  await reference.getByRole("searchbox").fill("club");
  await reference.locator("#search-results a").first().click();
  await reference.getByRole("heading", { name: "Weapon", level: 1 }).waitFor();
});

test("the editor goes on while a pane is at long work, which can be stopped", async (t) => {
  const page = await edit(t, BOOK);
  await page.locator("#pane-changes").getByText("15 → 16").waitFor();
  await page.evaluate(() => {
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message) {
      if (window.isEndless && String(message).includes("author.changes")) return;
      postMessage.call(this, message);
    };
    window.isEndless = true;
  });
  await append(page, "shy = 1");
  await page.getByText("Still working").waitFor();
  await append(page, "\nbold = 700 + 7");
  await page.locator(".hint", { hasText: "707" }).waitFor();
  await page.evaluate(() => (window.isEndless = false));
  await page.getByRole("button", { name: "Stop" }).click();
  await page.locator("#pane-changes").getByText("707").first().waitFor();
});

test("a sheet in play does not take the keys from the editor", async (t) => {
  const game = `${GAME}input wounds: Int now = 0\naction hurt() { wounds += 1 }\nsection Play { show wounds, do hurt }\n`;
  const page = await edit(t, BOOK, { ...FILES, "tiny/book.rules": game });
  await pane(page, "Sheet");
  await sheetOf(page).getByRole("button", { name: "Hurt" }).first().click();
  await sheetOf(page).locator("#tray").waitFor();
  await append(page, "rule Blessed { guard += 100");
  await sheetOf(page).getByText("116").locator("visible=true").first().waitFor();
  await page.keyboard.type("0");
  await line(page, "guard += 1000");
});

test("what a user wrote stays text", async (t) => {
  const markup = "<img src=x>";
  const game = GAME.replace("How hard", markup).replace("guard =", `guard "${markup}" =`);
  const house = `${HOUSE.replace("House", markup)}test "${markup}" { expect "${markup}" == "" }\n`;
  const page = await edit(t, BOOK, { ...FILES, "tiny/book.rules": game, [BOOK]: house });
  await page.locator("#pane-changes").getByText(markup).waitFor();
  await (await pane(page, "Tests")).getByText(`✗ ${markup}`).waitFor();
  await page.locator(".as-value", { hasText: "guard" }).click();
  await page.keyboard.press("Control+i");
  await page.locator(".name-card").getByText(`${markup} you are to hit.`).waitFor();
  assert.equal(await page.locator("img[src=x]").count(), 0);
});

test("on a phone, one part is shown at a time, and a mistake leads into the manual", async (t) => {
  const page = await edit(t, BOOK, { ...FILES, [BOOK]: `${HOUSE}bold = nothing\n` }, PHONE);
  assert.equal(await page.locator("#pane-changes").textContent(), "");
  await page.getByRole("button", { name: "More about this" }).click();
  await page.getByRole("heading", { name: "unknown-name" }).waitFor();
  assert.equal(await page.locator(".cm-content").isVisible(), false);
  await page.getByLabel("Search the manual").fill("stacking");
  await page
    .locator(".found a", { hasText: /^Stacking$/ })
    .first()
    .click();
  await page.locator(".manual .as-keyword").first().waitFor();
  await page.getByRole("button", { name: "Files" }).click();
  await page.getByRole("button", { name: "book.rules", exact: true }).click();
  await line(page, "bold = nothing");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
});
