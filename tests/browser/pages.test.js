/** @file The sheet as one file, and the reference, opened from disk. */

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { IS_FIREFOX } from "./programs.js";
import { fitsItsScreen, open, project } from "./support.js";

const GAME = `book game "A game"
bonus Morale
kind talent
talent Brave { defense += 1 as Morale }
talent Bold { defense += 3 as Morale }
choice talents: [talent]
defense = 10
kind spell { cost: Int?; damage: Dice }
entries spell {
  | name     | cost | damage |
  | Wildfire | 100  | 2d6    |
  | Éclair   |      | 10d4   |
  | Fire     | 9    | d20    |
  | Quake    | -20  | 3      |
}
section Combat { show defense }
character Ada { talents = [Brave, Bold] }
`;

const MARKUP = "</title></script><script>alert(1)</script><img src=x onerror=alert(2)>'&amp;";
const MARKED_UP_GAME = `## ${MARKUP}
book game "${MARKUP}"
## ${MARKUP}
kind thing "${MARKUP}" { note "${MARKUP}": Text }
## ${MARKUP}
thing Odd "${MARKUP}" { note = "${MARKUP}"; power += 1 }
choice things: [thing]
## ${MARKUP}
power "${MARKUP}" = 1
section All "${MARKUP}" { show power; show things: note }
character Ada "${MARKUP}" { things = [Odd] }
`;

/**
 * Opens the sheet that these words ask for.
 * @param {import("./support.js").Test} context
 * @param {string} game the text of game.rules
 * @param {string[]} words
 */
function openSheet(context, game, words = ["game.rules"]) {
  const files = project(context, { "game.rules": game });
  files.write("sheet.html", files.run("sheet", ...words, "--format", "html"));
  return open(context, pathToFileURL(join(files.folder, "sheet.html")).href);
}

/**
 * Opens one page of a game's reference.
 * @param {import("./support.js").Test} context
 * @param {string} game
 * @param {string} name
 */
function openReference(context, game, name) {
  const files = project(context, { "game.rules": game });
  files.run("doc", "game.rules", "-o", "out");
  return open(context, pathToFileURL(join(files.folder, "out", name)).href);
}

test("the keyboard opens and closes an explanation, which has the bonus that did not count", async (context) => {
  const page = await openSheet(context, GAME);
  const panel = page.getByRole("dialog", { name: "Defense" });
  assert.equal(await panel.isVisible(), false);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await panel.waitFor();
  assert.equal(await panel.getByRole("heading").innerText(), "Defense = 13");
  assert.match(await panel.locator(".reasons .idle").innerText(), /Brave.*does not count/);
  assert.equal(await page.locator(":focus").innerText(), "Close");
  await page.keyboard.press("Escape");
  await panel.waitFor({ state: "hidden" });
  assert.equal(await page.locator(":focus").innerText(), "13");
});

test("a switch goes from the reasons to the formulas", async (context) => {
  const page = await openSheet(context, GAME);
  await page.getByRole("button", { name: "13", exact: true }).click();
  const panel = page.getByRole("dialog", { name: "Defense" });
  assert.doesNotMatch(await panel.innerText(), /game\.rules/);
  await panel.getByRole("switch", { name: "Show the formulas" }).check();
  assert.match(await panel.innerText(), /game\.rules/);
  assert.equal(await panel.locator(".reasons").isVisible(), false);
});

test("the usual answers fit a phone's screen before anything is unfolded", async (context) => {
  const { folder, run, write } = project(context);
  write("auron.html", run("sheet", "gamma", "--character", "Auron", "--format", "html"));
  write("yuna.html", run("sheet", "gamma", "--character", "Yuna", "--format", "html"));
  for (const file of ["auron.html", "yuna.html"]) {
    const page = await open(context, pathToFileURL(join(folder, file)).href, { viewport: { width: 390, height: 844 } });
    const panels = await page.locator("dialog.why").evaluateAll((dialogs) =>
      dialogs
        .filter((dialog) => /^(Defense|Hit points|.* to hit|.* total|.* MP)$/.test(dialog.ariaLabel ?? ""))
        .map((dialog) => {
          const panel = /** @type {HTMLElement} */ (dialog);
          panel.showPopover();
          const fits = panel.scrollHeight <= panel.clientHeight && panel.scrollWidth <= panel.clientWidth;
          panel.hidePopover();
          return { label: panel.ariaLabel, fits };
        }),
    );
    assert.ok(panels.length > 10);
    assert.deepEqual(
      panels.filter(({ fits }) => !fits),
      [],
    );
  }
});

test("a label with a script tag stays text on the sheet", async (context) => {
  const page = await openSheet(context, MARKED_UP_GAME);
  assert.equal(await page.title(), MARKUP);
  for (const place of ["h1", ".card h2", "dt", "tbody th", "td"]) {
    assert.equal(await page.locator(place).textContent(), MARKUP);
  }
  await page.getByRole("button", { name: "2", exact: true }).click();
  assert.equal(await page.getByRole("dialog").locator(".reasons strong").textContent(), MARKUP);
  assert.equal(await page.locator("script, img").count(), 0);
});

test("Gamma's level 20 example fits a phone's width, and prints on two pages", async (context) => {
  const page = await openSheet(context, "", ["gamma", "--character", "Yuna"]);
  await page.setViewportSize({ width: 360, height: 740 });
  await fitsItsScreen(page);
  // Firefox packs the objects of its PDF, so its pages cannot be counted this way.
  for (const format of IS_FIREFOX ? [] : ["A4", "Letter"]) {
    const pages = (await page.pdf({ format })).toString("latin1").match(/\/Type \/Page\b/g)?.length;
    assert.ok(pages === 1 || pages === 2, `${pages} pages of ${format}`);
  }
  assert.equal(await page.locator(".stacked").count(), 0, "each of its tables fits as a table");
});

test("an srd5 hero prints on a page, and a caster's spells on one more", { skip: IS_FIREFOX }, async (context) => {
  for (const [name, pages] of Object.entries({ Sefa: 1, Rhazan: 2, Tolliver: 2, Orrax: 2 })) {
    const page = await openSheet(context, "", ["srd5", "--character", name]);
    assert.equal((await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g)?.length, pages, name);
  }
});

test("a label with a script tag stays text in the reference and its search", async (context) => {
  const page = await openReference(context, MARKED_UP_GAME, "index.html");
  assert.equal(await page.locator("h1").textContent(), MARKUP);
  for (const name of ["values.html", "kind-thing.html"]) {
    await page.goto(new URL(name, page.url()).href);
    await page.getByRole("searchbox").fill("alert");
    assert.equal(await page.locator("h3").first().textContent(), MARKUP);
    assert.ok((await page.getByRole("search").getByRole("link").first().textContent())?.startsWith(MARKUP));
    assert.equal(await page.locator("script:not([src]), img").count(), 0);
  }
});

test("the search ranks an exact label first, ignores accents, and works by keyboard", async (context) => {
  const page = await openReference(context, GAME, "index.html");
  const results = page.getByRole("search").getByRole("link");
  await page.keyboard.type("/fire");
  assert.deepEqual(await results.allTextContents(), ["Fire Spell", "Wildfire Spell"]);
  await page.getByRole("searchbox").fill("nothing like it");
  assert.equal(await page.getByRole("status").innerText(), "Nothing found");
  await page.getByRole("searchbox").fill("ECLAIR");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  assert.equal(await page.locator("article:target h3").innerText(), "Éclair");
});

test("a table sorts numbers by size and dice by their mean, with empty cells last", async (context) => {
  const page = await openReference(context, GAME, "kind-spell.html");
  const sortedBy = async (/** @type {string} */ name) => {
    await page.getByRole("button", { name }).press("Enter");
    return page.locator(".sortable tbody th").allInnerTexts();
  };
  assert.deepEqual(await sortedBy("Cost"), ["Quake", "Fire", "Wildfire", "Éclair"]);
  assert.deepEqual(await sortedBy("Cost"), ["Wildfire", "Fire", "Quake", "Éclair"]);
  assert.deepEqual(await sortedBy("Damage"), ["Quake", "Wildfire", "Fire", "Éclair"]);
  assert.deepEqual(await sortedBy("Name"), ["Éclair", "Fire", "Quake", "Wildfire"]);
});

/**
 * The texts that stick out of the width that is theirs, on the narrower of A4 and Letter.
 * @param {Awaited<ReturnType<typeof open>>} page
 * @param {number} millimetres the paper's width without its margins
 * @param {string} frame what each text has to stay inside of
 */
async function cutOffOnPaper(page, millimetres, frame) {
  await page.emulateMedia({ media: "print" });
  await page.setViewportSize({ width: Math.floor((millimetres / 25.4) * 96), height: 1000 });
  return page.evaluate((selector) => {
    const sticksOut = (/** @type {Element} */ cell) => {
      const [own, frames] = [cell.getBoundingClientRect(), [...(cell.closest(selector)?.getClientRects() ?? [])]];
      return own.width > 0 && !frames.some(({ left, right }) => own.left >= left - 1 && own.right <= right + 1);
    };
    return [...document.querySelectorAll("th, td")].filter(sticksOut).map((cell) => cell.textContent);
  }, frame);
}

const ON_PAPER = { skip: IS_FIREFOX && "its driver cannot lay a page out for paper" };

const COLUMNS = Array.from({ length: 30 }, (_, column) => `durability${column}`);
const WIDE_GAME = `levels 1..3
kind class { max_copies = 3; ${COLUMNS.map((name, column) => `${name} = ${7000 + column} * 10 + copies`).join("; ")} }
class Monk { input motto: Text = "${"Om".repeat(90)}" }
choice class: class each level
section Ten { show all(class): ${COLUMNS.slice(0, 10).join(", ")}; show [Monk]: Monk.motto }
section Thirty apart { show all(class): ${COLUMNS.join(", ")} }
character Ada { level 1 { class = Monk } }
`;

test("no table of a sheet is cut off on paper", ON_PAPER, async (context) => {
  const page = await openSheet(context, WIDE_GAME);
  assert.deepEqual(await cutOffOnPaper(page, 190, ".card"), []);
  assert.equal(await page.locator("td:visible").count(), 10 + 1 + 30);
});

test("a wide table of the reference goes on below on paper, and is whole on a screen", ON_PAPER, async (context) => {
  const page = await openReference(context, WIDE_GAME, "kind-class.html");
  assert.equal(await page.locator("#Monk table:visible").count(), 1);
  assert.deepEqual(await cutOffOnPaper(page, 186, "main"), []);
  const figures = COLUMNS.flatMap((_, column) => [1, 2, 3].map((level) => `${7000 + column}${level}`));
  assert.deepEqual((await page.locator("#Monk td:visible").allTextContents()).sort(), figures);
});

test("the reference says a formula in words, and shows it as written on request", async (context) => {
  const page = await openReference(context, "input might = 3\nreach = might // 2", "values.html");
  const formula = page.locator("#reach dd").first();
  assert.equal((await formula.innerText()).trim(), "Might ÷ 2, rounded down");
  await page.getByLabel("Show the formulas").check();
  assert.equal((await formula.innerText()).trim(), "might // 2");
});
