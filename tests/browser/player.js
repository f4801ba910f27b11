/** @file A small game, and a player at its live sheet. */

import { open, project } from "./support.js";

export const GAME = `book game "A game"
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

export const HERO = `use "game.rules"

character Hero {
  Dex.base = 14 # rolled
  level 1 { class = Fighter; feats = [Dodge] }
}
`;

/**
 * A player at the live sheet, building.
 * @param {import("./support.js").Test} test
 * @param {string} target
 * @param {Record<string, string>} [files]
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function play(test, target, files = {}, options = {}) {
  const folder = project(test, { "game.rules": GAME, "hero.rules": HERO, ...files });
  const address = await folder.serve(target);
  const page = await open(test, `${address}#build`, options);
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
    async type(/** @type {string} */ label, /** @type {string} */ text) {
      // Firefox reports a change only for what comes from the keys.
      await field(label).selectText();
      await page.keyboard.press("Backspace");
      await page.keyboard.type(text);
      await press("Tab");
    },
    choose: (/** @type {string} */ label, /** @type {string} */ option) =>
      field(label).selectOption({ label: option }).then(settled),
    focused: () => page.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent),
    async saveAs(/** @type {string} */ name) {
      await page.getByLabel("File name").fill(name);
      await press("Enter");
    },
  };
}
