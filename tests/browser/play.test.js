/** @file The play screen, used as a player uses it at the table. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { play } from "./player.js";
import { IS_FIREFOX } from "./programs.js";
import { open, project } from "./support.js";

const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true };

const GAME = `input damage: Int now in 0.. = 0
input mana_spent: Int now = 0
input dodging: Bool now = false
input vigor: Int
hp "Hit points" = vigor - damage
mana = 6 - mana_spent
armor = 10 + (if dodging then 4 else 0)
kind effect
effect Shield { armor += 2 }
choice effects: [effect] now
kind element = Cold | Heat
kind spell {
  cost: Int
  action cast() {
    require mana >= cost else "{name} needs {cost} mana"
    mana_spent += cost
    say "{name} deals {throw(2d6 + 1)}."
  }
}
spell Fire { cost = 4 }
choice spells: [spell]
action hurt(amount: Int in 0.., type: element? = none) "Take damage" {
  damage += if type == Heat then 2 * amount else amount
}
action heal(amount: Int in 0..) { damage = max(0, damage - amount) }
action rest() { mana_spent = 0 }
section Health { show hp of vigor, mana of 6, do hurt, do heal }
section Guard { show armor, 3 "Will" signed rolls d20 + 3 }
section Magic { show spells: cost, do cast; show 10d6 "Meteor" }
`;

const ADA = `use "game.rules"

character Ada {
  vigor = 20 # rolled
  spells = [Fire]
}
`;

/**
 * Taps a control. Firefox is driven without a touch screen, so there it is clicked.
 * @param {import("playwright-core").Locator} control
 */
function touch(control) {
  return IS_FIREFOX ? control.click() : control.tap();
}

/**
 * A player whose phone has the play screen.
 * @param {import("./support.js").Test} test
 * @param {string[]} words what follows `rules serve`
 * @param {Record<string, string>} [files]
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
async function atTheTable(test, words = ["ada.rules"], files = {}, options = {}) {
  const folder = project(test, { "game.rules": GAME, "ada.rules": ADA, ...files });
  const address = await folder.serve(...words);
  const page = await open(test, address, { ...PHONE, ...options });
  const settled = () => page.waitForSelector("body[aria-busy=false]");
  /** @type {string | RegExp | undefined} */
  let last;
  const tap = async (/** @type {(string | RegExp)[]} */ ...names) => {
    for (const name of names) {
      const button = page.getByRole("button", { name, exact: true });
      // Sooner than this, a second tap in one place is half of a double tap.
      if (name === last && name !== "Undo") await page.waitForTimeout(600);
      last = name;
      await touch(button.or(page.getByRole("switch", { name })).first()).then(settled);
    }
  };
  const enter = async (/** @type {string} */ text) => {
    await page.keyboard.type(text);
    await page.keyboard.press("Enter").then(settled);
  };
  const read = async (/** @type {string} */ selector) =>
    (await page.locator(selector).allInnerTexts()).join(" ").replace(/\s+/g, " ").trim();
  await settled();
  return { folder, address, page, settled, tap, enter, read };
}

test("a finished character opens on play, and an unfinished one on its choices", async (test) => {
  const { page, tap } = await atTheTable(test);
  assert.ok(await page.locator("#glance").isVisible());
  await tap("Build");
  await page.reload();
  await page.locator("#guide").waitFor();
  const unfinished = await atTheTable(test, ["ada.rules"], { "ada.rules": ADA.replace("vigor = 20", "") });
  assert.equal(await unfinished.page.locator("#glance").count(), 0);
});

test("damage is two taps and a number, is saved, and is undone as one", async (test) => {
  const { folder, page, tap, enter, read } = await atTheTable(test);
  await tap("Take damage");
  await enter("12");
  assert.match(await read("#tray"), /^Take damage \(12\) Hit points 20 → 8 of 20/);
  assert.equal(folder.run("eval", "ada.rules", "hp"), "8");
  await tap("Take damage");
  await page.keyboard.type("3");
  await touch(page.getByLabel("Heat"));
  await touch(page.locator("#tray .primary"));
  await page.getByText("Take damage (3, Heat)").first().waitFor();
  assert.equal(folder.run("eval", "ada.rules", "hp"), "2");
  await tap("Undo", "Undo");
  assert.equal(folder.read("ada.rules"), ADA);
  assert.equal(await read("#meters"), "Hit points 20 of 20 Mana 6 of 6");
});

test("a spell shows its dice and its cost, a refusal says why, and the log has both", async (test) => {
  const { folder, page, tap, read } = await atTheTable(test);
  await touch(page.getByRole("link", { name: "Magic" }));
  await tap("Fire: Cast");
  const dice = (await page.locator("#tray .die").allInnerTexts()).map(Number);
  assert.equal(dice.length, 2);
  assert.match(await read("#tray"), new RegExp(`Fire deals ${dice[0] + dice[1] + 1}\\. Mana 6 → 2 of 6`));
  await tap("Fire: Cast");
  assert.match(await read("#tray"), /Refused\. Fire needs 4 mana/);
  await tap("Log");
  assert.match(await read("#log li"), /Fire needs 4 mana.*Fire deals/);
  await tap("Done", "More…", "Rest");
  assert.equal(folder.read("ada.rules"), ADA);
});

test("an effect and a switch are turned on and off, and stay in sight", async (test) => {
  const { folder, page, tap, read, settled } = await atTheTable(test);
  await tap("Change Effects", "Take Shield", "Done", "More…");
  await touch(page.getByLabel("Dodging")).then(settled);
  await tap("Done");
  assert.deepEqual([await read(".state"), folder.run("eval", "ada.rules", "armor")], ["Shield × Dodging ×", "16"]);
  await tap("End Shield");
  assert.match(await read("#tray"), /Armor 16 → 14/);
  // The next one has moved under the finger, where a second tap at once would be half of a double tap.
  await tap("Close", "End Dodging");
  assert.equal(folder.run("eval", "ada.rules", "armor"), "10");
});

test("the log leaves the sheet where it was, and out of the keyboard's reach", async (test) => {
  const { page, tap } = await atTheTable(test);
  await touch(page.getByRole("link", { name: "Magic" }));
  const scrolled = () => page.locator("#table").evaluate((table) => table.scrollTop);
  const before = await scrolled();
  await tap("Log");
  await page.keyboard.press("Shift+Tab");
  assert.equal(await page.locator("#table :focus").count(), 0);
  await tap("Done");
  assert.ok(before > 0);
  assert.equal(await scrolled(), before);
});

test("a tap rolls, and the odds against a target are those of `rules odds`", async (test) => {
  const { folder, page, tap, read, settled } = await atTheTable(test);
  await tap("Roll Will, +3");
  assert.equal(Number(await read("#tray .total")), Number(await read("#tray .die")) + 3);
  await tap("Odds");
  await page.keyboard.type("15").then(settled);
  assert.equal(await read("#chances"), "45% for 15 or more 60% for 15 or less");
  assert.match(folder.run("odds", "chance(d20 + 3 >= 15)"), /\b45(\.00)?%/);
  await tap("Roll Meteor, 10d6");
  await page.getByLabel("Target").selectText();
  await page.keyboard.type("11").then(settled);
  assert.equal(await read("#chances"), ">99.99% for 11 or more <0.01% for 11 or less");
});

test("a player types her own dice, for a roll and for an action", async (test) => {
  const { folder, page, tap, enter, read } = await atTheTable(test);
  await tap("Roll Will, +3", "Type mine");
  await enter("14");
  assert.match(await read("#tray"), /17 1d20 \+ 3: your 14 \+ 3/);
  await tap("My dice");
  await page.reload();
  await tap("Fire: Cast");
  assert.equal(folder.read("ada.rules"), ADA);
  await enter("9");
  assert.match(await read("#tray"), /Fire deals 10\./);
});

test("the keyboard alone plays, the focus comes back, and results are spoken", async (test) => {
  const { page, enter, settled } = await atTheTable(test);
  const focused = () => page.evaluate(() => document.activeElement?.textContent);
  for (let tabs = 0; (await focused()) !== "Take damage"; tabs += 1) {
    assert.ok(tabs < 10);
    await page.keyboard.press("Tab");
  }
  await enter("");
  await enter("5");
  assert.match((await page.locator("#spoken").textContent()) ?? "", /^Take damage \(5\)\. Hit points 20 to 15 of 20/);
  await page.keyboard.press("Escape").then(settled);
  assert.deepEqual([await focused(), await page.locator("#tray").count()], ["Take damage", 0]);
  await page.keyboard.press("Control+z").then(settled);
  assert.match((await page.locator("#spoken").textContent()) ?? "", /^Undid/);
  assert.doesNotMatch(await page.locator("#play").ariaSnapshot(), /- (button|link|meter|spinbutton)(:|$)/m);
});

test("unsaved changes outlast a closed tab and a killed server", async (test) => {
  const { folder, page, click, type } = await play(test, "hero.rules");
  await type("Motto", "Mine");
  await click("Play");
  await page.close();
  await folder.killServers();
  const again = await open(test, await folder.serve("hero.rules"));
  await again.getByRole("button", { name: "Bring them back" }).click();
  await again.getByRole("button", { name: "Save", exact: true }).click();
  await again.getByText("Saved in hero.rules").first().waitFor();
  assert.equal(folder.run("eval", "hero.rules", "motto"), "Mine");
});

test("an open explanation follows the disk and another tab, and keeps its roll", async (test) => {
  const { folder, address, page, tap } = await atTheTable(test);
  await tap(/^Hit points/);
  folder.write("ada.rules", ADA.replace("20", "30"));
  await page.locator("#why h2", { hasText: "Hit points = 30" }).waitFor();
  const other = await open(test, address);
  await other.getByRole("button", { name: "Take damage" }).first().click();
  await other.getByLabel("Amount").fill("4");
  await other.keyboard.press("Enter");
  await page.bringToFront();
  await page.locator("#why h2", { hasText: "Hit points = 26" }).waitFor();

  await page.keyboard.press("Escape");
  await tap("Build", "Sheet", "10d6");
  const rolled = await page.locator(".roll > p").first().innerText();
  const refreshed = page.waitForResponse("**/explain");
  folder.write("ada.rules", ADA);
  await refreshed;
  assert.equal(await page.locator(".roll > p").first().innerText(), rolled);
});

test("labels stay text in play", async (test) => {
  const tag = "<img src=x onerror=alert(2)>";
  const game = GAME.replace("Take damage", tag).replace("spell Fire", `spell Fire "${tag}"`);
  const { page, tap, read } = await atTheTable(test, ["ada.rules"], { "game.rules": game });
  await tap(`${tag}: Cast`, "Log");
  assert.ok((await read("#log")).includes(`${tag} deals`));
  assert.equal(await page.locator("body img").count(), 0);
});

test("the dark scheme has its own colours", { skip: IS_FIREFOX && "it cannot be asked for one" }, async (test) => {
  const { page } = await atTheTable(test, ["ada.rules"], {}, { colorScheme: "dark" });
  const card = await page.locator(".meter").first().evaluate((meter) => getComputedStyle(meter).backgroundColor);
  assert.equal(card, "rgb(32, 34, 40)");
});

for (const [book, name] of [["gamma", "Vivi"], ["gamma", "Yuna"]]) {
  test(`a small phone has the meters, damage, defenses and effects of ${name} without scrolling`, async (test) => {
    const { page } = await atTheTable(test, [book, "--character", name]);
    const bar = await page.locator("#bar").boundingBox();
    for (const part of ["#meters", "#first-actions", "#figures", "#active"]) {
      const box = await page.locator(part).boundingBox();
      assert.ok(box && bar && box.y + box.height <= bar.y, part);
    }
    assert.equal(await page.locator("#table").evaluate((table) => table.scrollWidth - table.clientWidth), 0);
  });
}

test("a short sheet prints on one page, from play and from the builder", { skip: IS_FIREFOX }, async (context) => {
  const { page, tap } = await atTheTable(context, ["srd5", "--character", "Sefa"]);
  const pages = async () => (await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type \/Page\b/g)?.length;
  await page.locator("#play").waitFor();
  assert.equal(await pages(), 1);
  await tap("Build");
  assert.equal(await pages(), 1);
});
