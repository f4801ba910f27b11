/** @file The game master's screen and the players' phones, on loopback. */

import assert from "node:assert/strict";
import { test } from "node:test";

import { IS_FIREFOX } from "./programs.js";
import { open, project } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const PHONE = { viewport: { width: 360, height: 640 } };
const SHARED = ["--share", "--address", "127.0.0.1"];

const GAME = `input damage: Int now in 0.. = 0
input vigor: Int
hp "Hit points" = vigor - damage
armor = 10
kind condition
condition Prone { armor -= 2 }
condition Hidden { armor += 3 }
choice conditions: [condition] now
action hurt(amount: Int in 0..) "Take damage" { damage += amount }
action rest() { damage = 0 }
section Health { show hp of vigor, do hurt, do rest }
section Guard { show armor, 3 "Will" signed rolls 1d2 + 100 }
`;

/**
 * A served party of Ada, Bob and a wolf, with the game master's screen open.
 * @param {import("node:test").TestContext} test
 * @param {string[]} [words]
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
async function table(test, words = [], options = {}) {
  const folder = project(test, {
    "game.rules": GAME,
    "party/ada.rules": 'use "../game.rules"\ncharacter Ada { vigor = 20 }\n',
    "party/bob.rules": 'use "../game.rules"\ncharacter Bob "<i>Bob</i>" { vigor = 30 }\n',
    "party/foes/wolf.rules": 'use "../../game.rules"\ncharacter Wolf { vigor = 9 }\n',
  });
  const address = await folder.serve("party", ...words);
  const screen = await open(test, address, options);
  const card = (/** @type {string} */ name) => screen.locator(`.character[aria-label="${name}"]`);
  await card("Wolf").waitFor();
  return {
    folder,
    screen,
    card,
    hp: (/** @type {string} */ file) => folder.run("eval", `party/${file}.rules`, "hp"),
    serveAgain: () => folder.serve("party", ...words, "--port", new URL(address).port),

    /** Ada's phone, by the link that the screen shows. */
    async phone() {
      await screen.locator("#links").click();
      await screen.locator("#whose button", { hasText: "Ada" }).click();
      const link = (await screen.locator("#address").textContent()) ?? "";
      await screen.locator("#close-form").click();
      const page = await open(test, link, PHONE);
      await page.locator("#glance").waitFor();
      return page;
    },
  };
}

/**
 * Waits until a part of a page says this.
 * @param {Page | import("playwright-core").Locator} within
 * @param {string} selector
 * @param {string | RegExp} words
 */
function says(within, selector, words) {
  return within.locator(selector, { hasText: words }).first().waitFor();
}

/**
 * @param {Page} phone
 * @param {number} amount
 */
async function takeDamage(phone, amount) {
  await phone.locator("#do-top-hurt").click();
  await phone.locator("#argument-amount").fill(String(amount));
  await phone.locator("#argument-amount").press("Enter");
}

test("a fireball hits three, of whom one takes half and one its own amount, and is undone", async (test) => {
  const { screen, card, hp } = await table(test);
  assert.equal(await screen.locator("#do-hurt").isVisible(), false);
  await screen.locator("#choose-all").click();
  await screen.locator("#do-hurt").click();
  await screen.locator("#argument-amount").fill("13");
  await screen.getByLabel("Half for Ada").click();
  await screen.getByLabel("Amount for Wolf").fill("26");
  await screen.getByLabel("Amount for Wolf").press("Enter");
  await says(card("Wolf"), ".gauge", "-17 of 9");
  await says(screen, "#outcome", "<i>Bob</i> Hit points 30 → 17 of 30");
  assert.deepEqual(["ada", "bob", "foes/wolf"].map(hp), ["14", "17", "-17"]);
  assert.equal(await screen.locator("#count").textContent(), "3 chosen");

  await screen.locator("#undo").click();
  await says(screen, "#outcome", "Undid");
  assert.deepEqual(["ada", "bob", "foes/wolf"].map(hp), ["20", "30", "9"]);
});

test("copies of a monster are added, given a condition as a group, and one is opened", async (test) => {
  const { screen, card } = await table(test);
  await screen.getByLabel("More about Wolf").click();
  await screen.locator("#copies").focus();
  await screen.keyboard.type("2");
  await screen.locator("#copies").press("Enter");
  await card("Wolf 3").waitFor();
  await screen.locator(".group-of-cards", { hasText: "Foes" }).getByText("Choose these").click();
  await screen.locator("#add-conditions").click();
  await screen.locator("#narrow").fill("pro");
  assert.deepEqual(await screen.locator("#states button:visible").allTextContents(), ["Prone"]);
  await screen.locator("#states button:visible").click();
  for (const name of ["Wolf", "Wolf 2", "Wolf 3"]) await says(card(name), ".figure", "8 Armor");
  await says(screen, "#outcome", "Wolf 3");
  await card("Wolf 2").getByLabel("End Prone").click();
  await says(card("Wolf 2"), ".figure", "10 Armor");
  assert.equal(await screen.locator(".character .state").count(), 2);

  await card("Wolf 3").getByRole("link").click();
  await says(screen, "#active", "Prone");
  await screen.locator("#to-party").click();
  await card("Ada").waitFor();
});

test("a phone and the screen see each other's changes, and the table sees a roll", async (test) => {
  const { screen, card, phone } = await table(test, SHARED);
  const ada = await phone();
  await takeDamage(ada, 5);
  await says(card("Ada"), ".gauge", "15 of 20");
  await ada.getByLabel("Roll Will").first().click();
  await says(screen, "#shared-log .total", /10[12]/);

  await card("Ada").getByRole("checkbox").check();
  await screen.locator("#do-rest").click();
  await screen.locator("#form .primary").click();
  await says(ada, "#notice", "Game master: Rest");
  await says(ada, "#meters", "20 of 20");
  await ada.locator("#undo").click();
  await says(ada, "#notice", "That change is the game master's");

  await ada.locator("#open-log").click();
  await card("<i>Bob</i>").getByLabel("Roll Will").click();
  await says(screen, "#outcome", "<i>Bob</i>");
  await screen.locator("#roll-openly").click();
  await screen.locator("#roll-openly[aria-checked=true]").waitFor();
  await card("Wolf").getByLabel("Roll Will").click();
  await says(ada, "#log", "Wolf: Will");
  assert.doesNotMatch((await ada.locator("#log").textContent()) ?? "", /Bob/);
});

test("a tap while the server is down counts once when it is back", async (test) => {
  const { folder, screen, card, phone, hp, serveAgain } = await table(test, SHARED);
  const ada = await phone();
  await ada.locator("#do-top-hurt").click();
  await ada.locator("#argument-amount").fill("4");
  await folder.killServers();
  await ada.locator("#argument-amount").press("Enter");
  for (const page of [ada, screen]) await page.locator("#offline").waitFor();
  await serveAgain();
  await says(ada, "#meters", "16 of 20");
  await says(card("Ada"), ".gauge", "16 of 20");
  for (const page of [ada, screen]) await page.locator("#offline").waitFor({ state: "hidden" });
  assert.equal(hp("ada"), "16");
});

test("a request whose answer is lost is sent again, and counts once", { skip: IS_FIREFOX && "its answers cannot be dropped" }, async (test) => {
  const { phone, hp } = await table(test, SHARED);
  const ada = await phone();
  let sent = 0;
  await ada.route("**/sheet", async (route) => {
    if (!route.request().postDataJSON().change) return route.continue();
    sent += 1;
    return sent === 1 ? route.fetch().then(() => route.abort()) : route.continue();
  });
  await takeDamage(ada, 7);
  await says(ada, "#told", "20 → 13 of 20");
  assert.deepEqual([sent, hp("ada")], [2, "13"]);
});

test("a phone that slept catches up when it wakes", async (test) => {
  const { folder, card, phone } = await table(test, SHARED);
  const ada = await phone();
  const sleep = (/** @type {boolean} */ value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
  };
  await ada.evaluate(sleep, true);
  folder.run("do", "party/ada.rules", "hurt(8)");
  await says(card("Ada"), ".gauge", "12 of 20");
  await ada.evaluate(sleep, false);
  await says(ada, "#meters", "12 of 20");
});

test("a revoked link says so, and the game master's own moves her screen", async (test) => {
  const { screen, card, phone, folder } = await table(test, SHARED);
  const [ada, own] = [await phone(), screen.url()];
  await screen.locator("#links").click();
  for (const [whose, old] of [["Ada", ada.url()], ["Your own screen", own]]) {
    await screen.locator("#whose button", { hasText: whose }).click();
    await says(screen, "#address", old);
    await screen.locator("#revoke").click();
    await screen.locator("#address", { hasNotText: old }).waitFor();
  }
  await says(ada, "#offline", "This link opens nothing.");
  folder.run("do", "party/ada.rules", "hurt(1)");
  await says(card("Ada"), ".gauge", "19 of 20");
  assert.equal(await screen.evaluate(() => location.href), await screen.locator("#address").textContent());
});

test("on a phone the screen needs no sideways scrolling, and the log takes the cards' place", async (test) => {
  const { screen, card } = await table(test, SHARED, PHONE);
  await card("Ada").locator(".gauge").click();
  await screen.locator("#do-hurt").waitFor();
  const widths = await screen.evaluate(() => ["html", "#cards"].map((it) => document.querySelector(it)?.scrollWidth));
  assert.deepEqual(widths, [360, 360]);
  await screen.locator("#show-log").click();
  assert.deepEqual([await screen.locator("#shared-log").isVisible(), await card("Ada").isVisible()], [true, false]);
});
