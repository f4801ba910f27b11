/** @file The live sheet leads a player from a blank character to a complete one. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, followThePage } from "./novice.js";
import { GAME, HERO, play } from "./player.js";
import { IS_FIREFOX } from "./programs.js";
import { fitsItsScreen, project } from "./support.js";

const LONG_WALK = { skip: IS_FIREFOX && "its driver does not get through it in several minutes" };

test("on a phone, the page alone leads to a saved and legal character in each book", LONG_WALK, async (books) => {
  /** @type {{ name: string, examples: unknown[] }[]} */
  const all = JSON.parse(project(books).run("books", "--format", "json")).books;
  for (const { name } of all.filter((book) => book.examples.length > 0)) {
    await books.test(name, async (test) => {
      const { folder, page, click, saveAs } = await play(test, name, {}, PHONE);
      const hasLevel = (await page.locator("#level, #input-level").count()) > 0;
      await followThePage(page, 5, async () => {
        await fitsItsScreen(page);
      });
      const isAnyLeftOpen = /left open/.test(await page.locator("#troubles summary").innerText());
      await click("Save the character…");
      await saveAs("ann");
      folder.run("check", "ann.rules", ...(isAnyLeftOpen ? [] : ["--deny-warnings"]));
      folder.run("fmt", "--check", "ann.rules");
      if (hasLevel) assert.equal(folder.run("eval", "ann.rules", "level"), "5");
    });
  }
});

const WITH_DOUBLE_CLICKS = { skip: IS_FIREFOX && "its driver sends two single clicks" };

test("a double click takes one pick and adds one level", WITH_DOUBLE_CLICKS, async (test) => {
  const game = `${GAME}kind skill { max_copies = none }\nskill Swim\nchoice skills: [skill] { budget = 9 }`;
  const { folder, button, click, settled } = await play(test, "hero.rules", { "game.rules": game });
  await button("Add level 2").dblclick({ delay: 150 }).then(settled);
  await click("Add Skills");
  await button("Take Swim").dblclick({ delay: 150 }).then(settled);
  await click("Save");
  assert.equal(folder.run("eval", "hero.rules", "[level, Swim.copies]"), "[2, 1]");
});

test("the level is typed, and a class is taken for a range of levels", async (test) => {
  const { folder, page, click, type, choose } = await play(test, "hero.rules");
  await type("Character level", "9");
  assert.equal(await page.locator("#notice").innerText(), "The level is a whole number from 1 to 5.");
  await type("Character level", "5");
  await page.getByLabel("Level 2", { exact: true }).check();
  await page.waitForSelector("body[aria-busy=false]");
  await click("Change Class");
  await choose("Up to level", "4");
  await click("Take Mage", "Save");
  assert.equal(folder.run("eval", "hero.rules", "per_level(class)"), "[Fighter, Mage, Mage, Mage, Fighter]");
  assert.match(folder.read("hero.rules"), /level 2\.\.4 \{ class = Mage \}/);
});

test("an undo says what it undid, and shows the place", async (test) => {
  const { page, click, type, focused, settled } = await play(test, "hero.rules", {}, PHONE);
  await click("Choices");
  await page.getByLabel("Level 1", { exact: true }).check().then(settled);
  await type("Dexterity", "8");
  await page.getByRole("radio", { name: "Now" }).check().then(settled);
  await click("Sheet", "Undo");
  assert.equal(await page.locator("#notice").innerText(), "Undid setting Dexterity base to 8 at level 1.");
  assert.ok(await page.getByLabel("Level 1", { exact: true }).isChecked());
  assert.equal(await focused(), "Dexterity");
});

test("a long list is searched and filtered, with the legal ones first", async (test) => {
  const spell = (/** @type {number} */ number) =>
    `charm Charm${number} { circle = ${3 - (number % 3)}; loud = ${number < 6} }`;
  const game = `${GAME}kind charm { circle: Int; loud: Bool; require circle <= level }
${Array.from({ length: 300 }, (_, number) => spell(number)).join("\n")}
choice charms: [charm] { budget = 2 }`;
  const { page, click, choose, field } = await play(test, "hero.rules", { "game.rules": game });
  const names = () => page.locator("#candidates > :not([hidden]) .name").allTextContents();
  await click("Charms: 2 left");
  assert.deepEqual((await names()).slice(0, 2), ["Charm2", "Charm5"]);
  await choose("Filter by Loud", "Loud: yes");
  await choose("Filter by Circle", "Circle: 1");
  await click("Take Charm5");
  assert.deepEqual(await names(), ["Charm2", "Charm5"]);
  await field("Search Charms").fill("5");
  assert.deepEqual(await names(), ["Charm5"]);
});

test("advice leads to its control, and what belongs to play stands under Now with its meter", async (test) => {
  const game = `${GAME}input wounds: Int now = 0
choice stance: weapon now
amend section Combat { show hp - wounds "Health" of hp }
rule Points { warn "Points are left" when sum(a.base for a in all(ability)) < 25 }`;
  const { page, click, type, focused, field } = await play(test, "hero.rules", {
    "game.rules": game,
    "hero.rules": HERO,
  });
  await type("Wounds", "4");
  assert.equal(await page.locator("#sheet meter").getAttribute("value"), "6");
  assert.equal(await page.locator("#troubles summary").innerText(), "1 to do");
  await click("Points are left");
  assert.deepEqual([await focused(), await field("Wounds").count()], ["Dexterity", 0]);
  await type("Dexterity", "15");
  assert.match(await page.locator("#troubles summary").innerText(), /Complete/);
});

test("what a pick owns is chosen under it, in a bag in a bag too", async (test) => {
  const game = `${GAME}amend class Fighter { choice arms: [weapon] { budget = 1 } }
kind item
item Rope
item Sack { option tag: Text = ""; input wet: Bool each pick now = false; choice contents: [item] now }
choice gear: [item] now`;
  const { folder, page, click, type, settled } = await play(test, "hero.rules", { "game.rules": game });
  await click("Next: Fighter arms, level 1", "Take Axe", "Done");
  assert.equal(await page.locator("#choice-class + .owner .picks span").innerText(), "Axe");
  await click("Gear", "Take Sack", "Done", "Add Sack contents", "Take Sack with options");
  await type("Tag", "small");
  await click("Take", "Done", "Add Sack (small) contents", "Take Rope", "Done");
  await page.locator(".owner .owner").getByLabel("Wet").check().then(settled);
  await click("Save");
  assert.match(folder.read("hero.rules"), /Fighter\.arms = \[Axe\]/);
  assert.equal(folder.run("eval", "hero.rules", 'has(Rope) and Sack("small").wet and not Sack.wet'), "true");
  folder.run("check", "hero.rules", "--deny-warnings");
});

test("on a phone, one tap chooses the rest, and one takes it back", async (test) => {
  const { folder, page, click, type, saveAs } = await play(test, "srd5", {}, PHONE);
  await type("Character level", "5");
  const count = page.locator("#troubles summary");
  const before = await count.innerText();
  await count.click();
  await click("Choose the rest for me");
  assert.match(await page.locator("#notice").innerText(), /The rest is chosen/);
  await fitsItsScreen(page);
  await click("Undo");
  assert.equal(await count.innerText(), before);
  await click("Redo");
  await click("Save…");
  await saveAs("foe");
  folder.run("check", "foe.rules");
  assert.equal(folder.run("eval", "foe.rules", "level == 5 and hp > 0"), "true");
});
