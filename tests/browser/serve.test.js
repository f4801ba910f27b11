/** @file The live sheet, used as a player uses it. */

import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { test } from "node:test";

import { GAME, HERO, play } from "./player.js";
import { fitsItsScreen, project } from "./support.js";

test("a character is built from blank, levelled, explained and saved", async (test) => {
  const { folder, page, settled, button, value, click, type, choose, press, saveAs } = await play(test, "game.rules");
  await type("Name", "Ann Lee");
  await type("Dexterity", "16");
  await click("Choose Class", "Take Fighter", "Add Feats");
  assert.ok(await button("Take Cleave").isDisabled());
  assert.match(await page.locator("#candidates").innerText(), /Hit the next one too\..*You are too weak/s);
  await click("Take Dodge");
  assert.equal(await page.locator(".overlay .budget").innerText(), "1 of 1 spent, 0 left");
  await click("Done", "Add level 2", "Change Class", "Take Mage");
  await type("Hit die roll", "3");
  await click("Feats: 1 left", "Take Focus");
  await choose("Weapon", "Sword");
  await click("Take", "Done");
  assert.deepEqual([await value("Hit points").innerText(), await value("Defense").innerText()], ["13", "14"]);

  await page.getByLabel("Now").check().then(settled);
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
  assert.match(await page.locator("#troubles summary").innerText(), /^\d+ to do/);
  folder.run("check", "new.rules");
  assert.equal(folder.run("eval", "new.rules", "[level, Climb.ranks, Str.mod]"), "[2, 5, 3]");
});

test("what changed is marked, and can be undone", async (test) => {
  const { folder, page, settled, value, click, type, press } = await play(test, "hero.rules");
  await page.getByLabel("Level 1").check().then(settled);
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
  await click("Take Riding");
  await type("Copies of Riding", "30");
  await click("Take Training");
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
  await fitsItsScreen(page);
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
