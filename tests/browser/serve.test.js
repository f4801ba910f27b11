/** @file The live sheet, used as a player uses it. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { test } from "node:test";

import { open, project } from "./support.js";

const GAME = `book game "A game"
levels 1..5
kind ability { input base: Int in 3..18 = 10; mod = base // 2 - 5 }
ability Str "Strength"
ability Dex "Dexterity"
kind class { die: Dice; max_copies = none }
class Fighter { die = d10 }
class Mage { die = d4 }
kind weapon = Axe | Sword
bonus Morale
kind feat
## Hit the next one too.
feat Cleave { require Str.base >= 13 else "you are too weak" }
feat Dodge { defense += 1 as Morale }
feat Focus { option weapon: weapon }
kind spell
spell Shield { defense += 4 as Morale }
choice class: class each level
choice feats: [feat] { budget = level }
choice spells "In effect": [spell]
input roll "Hit die roll": Int each level in 1..class.die.max = class.die.max
input motto: Text?
input favourites: [feat]
hp "Hit points" = sum(per_level(roll))
defense = 10 + Dex.mod
damage = 2d6 + Str.mod
section Combat { show hp, defense, damage, motto; show all(ability): mod signed }
`;

const HERO = `use "game.rules"

character Hero {
  Dex.base = 14 # rolled
  level 1 { class = Fighter; feats = [Dodge] }
}
`;

/**
 * A player at the live sheet.
 * @param {import("./support.js").Test} test
 * @param {string} target
 * @param {Record<string, string>} [files]
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
async function play(test, target, files = {}, options = {}) {
  const folder = project(test, { "game.rules": GAME, "hero.rules": HERO, ...files });
  const address = await folder.serve(target);
  const page = await open(test, address, options);
  const settled = () => page.waitForSelector("body[aria-busy=false]");
  const button = (/** @type {string} */ name) => page.getByRole("button", { name, exact: true });
  const field = (/** @type {string} */ label) => page.locator("#build").getByLabel(label, { exact: true });
  const value = (/** @type {string} */ label) => page.locator(`#sheet dt:text-is("${label}") + dd .value`);
  const press = async (/** @type {string[]} */ ...keys) => {
    for (const key of keys) await page.keyboard.press(key).then(settled);
  };
  const click = async (/** @type {string[]} */ ...names) => {
    for (const name of names) await button(name).click().then(settled);
  };
  await settled();
  return {
    ...{ folder, address, page, settled, button, field, value, press, click },
    type: (/** @type {string} */ label, /** @type {string} */ text) =>
      field(label)
        .fill(text)
        .then(() => press("Tab")),
    choose: (/** @type {string} */ label, /** @type {string} */ option) =>
      field(label).selectOption({ label: option }).then(settled),
    focused: () => page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent),
    async saveAs(/** @type {string} */ name) {
      await page.getByLabel("File name").fill(name);
      await press("Enter");
    },
  };
}

test("a character is built from blank, levelled, explained and saved", async (test) => {
  const { folder, page, button, value, click, type, choose, press, saveAs } = await play(test, "game.rules");
  await type("Name", "Ann Lee");
  await type("Dexterity", "16");
  await click("Choose Class", "Take Fighter", "Add Feats");
  assert.ok(await button("Take Cleave").isDisabled());
  assert.match(await page.locator("#candidates").innerText(), /Hit the next one too\..*You are too weak/s);
  await click("Take Dodge");
  assert.equal(await page.locator(".overlay .budget").innerText(), "0 of 1 left");
  await click("Done", "Add level 2", "Change Class", "Take Mage");
  await type("Hit die roll", "3");
  await click("Feats: 1 left", "Take Focus");
  await choose("Weapon", "Sword");
  await click("Take", "Done");
  assert.deepEqual([await value("Hit points").innerText(), await value("Defense").innerText()], ["13", "14"]);

  await page.getByLabel("Now").check();
  await click("Add In effect", "Take Shield", "Done");
  await value("Defense").click();
  assert.match(await page.locator("#why h2").innerText(), /Defense = 17/);
  assert.match(await page.locator("#why .reasons .idle").innerText(), /Dodge.*does not count/s);
  await press("Escape");

  await click("Save…");
  await saveAs("ann");
  folder.run("check", "ann.rules", "--deny-warnings");
  const saved = `use "game.rules"

character AnnLee {
  Dex.base = 16

  level 1 { class = Fighter; feats = [Dodge] }
  level 2 { class = Mage; roll = 3; feats = [Focus(Sword)] }

  now { spells = [Shield] }
}
`;
  assert.equal(folder.read("ann.rules"), saved);
});

test("a Gamma hero is built from blank and levelled, and `rules check` accepts the file", async (test) => {
  const { folder, page, click, type, choose, saveAs } = await play(test, "gamma");
  await type("Strength", "16");
  await click("Choose Race", "Take Human", "Choose Age group", "Take Adult", "Choose Class", "Take Strong Hero");
  await click("Add Feats", "Take Weapon Proficiency");
  await choose("Weapon group", "Axes");
  await click("Take", "Done", "Add Skill ranks", "Take Climb");
  await type("Copies of Climb", "4");
  await click("Done", "Add level 2", "Add Skill ranks", "Take Climb", "Done", "Save…");
  await saveAs("new");
  assert.match(await page.locator("#troubles summary").innerText(), /No problems/);
  folder.run("check", "new.rules");
  assert.equal(folder.run("eval", "new.rules", "[level, Climb.ranks, Str.mod]"), "[2, 5, 3]");
});

test("what changed is marked, and can be undone", async (test) => {
  const { folder, page, value, click, type, press } = await play(test, "hero.rules");
  await page.getByLabel("Level 1").check();
  await type("Dexterity", "18");
  assert.deepEqual(await page.locator(".value.changed").allInnerTexts(), ["15", "+4"]);
  assert.equal(await value("Defense").getAttribute("title"), "Was 13");
  await click("Save");
  assert.equal(folder.read("hero.rules"), HERO.replace("14", "18"));
  await press("Control+z");
  assert.equal(await page.getByLabel("Dexterity", { exact: true }).inputValue(), "14");
  await press("Control+s");
  assert.equal(folder.read("hero.rules"), HERO);
});

test("dice are rolled and show their odds", async (test) => {
  const { page, value } = await play(test, "hero.rules");
  await value("Damage").click();
  const total = Number(await page.locator("#rolled").innerText());
  assert.ok(total >= 2 && total <= 12);
  await page.getByText("All odds").click();
  assert.deepEqual(await page.locator(".roll tr:nth-child(7) td").allInnerTexts(), ["7", "16.67%", "58.33%"]);
});

test("the keyboard alone does it, and the focus is never lost", async (test) => {
  const { folder, page, button, focused, press } = await play(test, "hero.rules");
  const tabTo = async (/** @type {string} */ name) => {
    for (let tabs = 0; (await focused()) !== name; tabs += 1) {
      assert.ok(tabs < 40, `Tab does not reach ${name}`);
      await press("Tab");
    }
  };
  await tabTo("Add level 2");
  await press("Enter");
  assert.equal(await focused(), "Add level 3");
  await tabTo("Add Feats");
  await press("Enter", "f", "o", "c", "ArrowDown");
  assert.equal(await focused(), "Take Focus");
  await press("Enter", "ArrowDown");
  assert.equal(await focused(), "Weapon");
  await press("Tab", "Enter", "Escape");
  assert.equal(await focused(), "Add Feats");
  await press("Control+s");
  assert.match(folder.read("hero.rules"), /level 2 \{ class = Fighter; feats = \[Focus\(Axe\)\] \}/);
  await tabTo("Remove Focus (Axe)");
  await press("Enter");
  assert.equal(await button("Remove Focus (Axe)").count(), 0);
  assert.equal(await focused(), "Add Feats");
  const unlabelled = await page
    .locator("input, select, textarea")
    .evaluateAll((all) =>
      all
        .filter((one) => !one.ariaLabel && !(/** @type {HTMLInputElement} */ (one).labels?.length))
        .map((one) => one.id),
    );
  assert.deepEqual(unlabelled, []);
});

test("a list input grows and shrinks, with the options of its items", async (test) => {
  const { folder, click, choose } = await play(test, "hero.rules");
  await choose("Favourites 1", "Dodge");
  await choose("Favourites 2", "Focus");
  await choose("Weapon", "Sword");
  await choose("Favourites 3", "Cleave");
  await click("Remove Favourites 1", "Save");
  assert.match(folder.read("hero.rules"), /now \{ favourites = \[Focus\(Sword\), Cleave\] \}/);
});

test("many copies are typed, and an option's menu says what would break a rule", async (test) => {
  const game = `${GAME}kind skill { max_copies = none; require copies >= 20 }
skill Riding
skill Training { option weapon: weapon; require weapon != Axe }
feat Parry { option weapon: weapon; require weapon != Axe }
choice skills: [skill] { budget = 50 }`;
  const { folder, page, click, type, choose, settled } = await play(test, "hero.rules", { "game.rules": game });
  await page.getByLabel("Level 1").check().then(settled);
  await click("Add Skills");
  await type("Copies of Riding", "30");
  await click("Take Training anyway");
  await choose("Weapon", "Sword");
  await type("Copies", "20");
  await click("Take", "Done", "Remove Dodge", "Add Feats", "Take Parry");
  assert.deepEqual(await page.locator("#draft optgroup option").allTextContents(), ["Axe"]);
  await choose("Weapon", "Sword");
  await click("Take", "Save");
  assert.match(folder.read("hero.rules"), /skills = \[Riding \* 30, Training\(Sword\) \* 20\]/);
  folder.run("check", "hero.rules", "--deny-warnings");
});

test("a problem stays in view on a phone, and leads to its control", async (test) => {
  const { page, click, focused, settled } = await play(
    test,
    "hero.rules",
    {},
    { viewport: { width: 360, height: 700 } },
  );
  await click("Choices", "Add level 2", "Add Feats", "Take Cleave anyway", "Done", "Add level 3", "Sheet");
  await page.getByText("1 problem").click();
  await page
    .getByRole("button", { name: /cannot take Cleave at level 2/ })
    .click()
    .then(settled);
  assert.ok(await page.getByLabel("Level 2").isChecked());
  assert.equal(await focused(), "Add Feats");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("a label with a script tag stays text", async (test) => {
  const tag = "<script>alert(1)</script><img src=x onerror=alert(2)>";
  const game = `${GAME.replace("A game", tag).replace("Hit points", tag)}## ${tag}\nfeat Odd "${tag}"\n`;
  const { folder, page, value, click, type, press } = await play(test, "hero.rules", { "game.rules": game });
  await type("Motto", `"${tag}{hp}`);
  assert.equal(await value("Motto").innerText(), `"${tag}{hp}`);
  await value(tag).click();
  assert.equal(await page.locator("#why h2").innerText(), `${tag} = 10`);
  await press("Escape");
  await click("Add level 2", "Add Feats", `Take ${tag}`, "Save");
  assert.equal(await page.locator("body :is(script, img)").count(), 0);
  assert.equal(folder.run("eval", "hero.rules", "motto"), `"${tag}{hp}`);
});

test("a file that has changed on disk is not overwritten", async (test) => {
  const { folder, page, value, click, type } = await play(test, "hero.rules");
  await type("Motto", "Mine");
  const theirs = HERO.replace("14", "8");
  folder.write("hero.rules", theirs);
  await page.getByText("hero.rules has changed on disk.").waitFor();
  await click("Save");
  assert.match(await page.locator("#notice").innerText(), /nothing was overwritten/);
  assert.deepEqual([folder.read("hero.rules"), await value("Motto").innerText()], [theirs, "Mine"]);
  await click("Load the file from disk");
  assert.equal(await value("Defense").innerText(), "10");
});

test("an edited book shows at once, and a broken one keeps the last good sheet", async (test) => {
  const { folder, page, value } = await play(test, "hero.rules");
  folder.write("game.rules", GAME.replace("10 + Dex.mod", "20 + Dex.mood"));
  assert.match(await page.locator("#broken").innerText(), /game\.rules has an error.*mood/s);
  assert.equal(await value("Defense").innerText(), "13");
  folder.write("game.rules", GAME.replace("10 + Dex.mod", "20 + Dex.mod"));
  await page.locator("#broken").waitFor({ state: "detached" });
  assert.equal(await value("Defense").innerText(), "23");
});

test("a foreign Host is refused", async (test) => {
  const address = await project(test, { "game.rules": GAME }).serve("game.rules");
  const statusFor = async (/** @type {string} */ name) => {
    const [answer] = await once(get(address, { headers: { host: `${name}:${new URL(address).port}` } }), "response");
    return answer.resume().statusCode;
  };
  assert.deepEqual([await statusFor("localhost"), await statusFor("example.test")], [200, 403]);
});
