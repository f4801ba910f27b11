/** @file How long the editor takes from a key to what it draws, in Chromium, in a house rule of each large book. */

import { test } from "node:test";

import { append } from "./author-support.js";
import { openApp } from "./support.js";

const ROUNDS = 7;

/** By then, Changes is being worked out. */
const JUST_AFTER_THE_PANES_PAUSE = 470;

/** Presses a key, and gives the time until a frame is drawn in which something matches a selector. */
async function timed(page, key, selector) {
  await page.evaluate((selector) => {
    window.took = new Promise((resolve) => {
      const watch = ({ timeStamp }) => {
        const look = () =>
          document.querySelector(selector)
            ? setTimeout(() => resolve(performance.now() - timeStamp))
            : requestAnimationFrame(look);
        requestAnimationFrame(look);
      };
      addEventListener("keydown", watch, { once: true, capture: true });
    });
  }, selector);
  await page.keyboard.press(key);
  return page.evaluate(() => window.took);
}

for (const book of ["gamma", "srd5"]) {
  test(`${book}: the median and the slowest`, async (t) => {
    const page = await openApp(t, `#edit?for=${book}`);
    await page.getByRole("button", { name: "Start" }).click();
    await page.locator("#pane-changes li").first().waitFor();
    const times = {};
    const note = async (what, key, selector) => (times[what] ??= []).push(await timed(page, key, selector));
    const rest = () => page.waitForTimeout(1500);
    for (let round = 0; round < ROUNDS; round += 1) {
      await append(page, `\nvalue_${round} = `);
      await rest();
      await note("a key's colour", "1", ".cm-line:last-child .as-number");
      await rest();
      await note("a letter", " ", ".cm-line");
      await note("a mistake", "+", ".cm-lintRange, .cm-lintPoint");
      await rest();
      await note("completions", "l", ".cm-tooltip-autocomplete");
      await page.keyboard.press("Backspace");
      await rest();
      await note("a value", "2", ".cm-line:last-child .hint");
      await page.locator("#pane-changes[aria-busy=false]").waitFor();
      await note("Changes", "3", "#pane-changes[aria-busy=false]");
      await page.keyboard.press("Enter");
      await page.waitForTimeout(JUST_AFTER_THE_PANES_PAUSE);
      await note("a colour meanwhile", "#", ".cm-line:last-child .as-comment");
    }
    for (const [what, all] of Object.entries(times)) {
      all.sort((one, other) => one - other);
      console.log(
        what.padEnd(20),
        ...[all[all.length >> 1], all.at(-1)].map((it) => `${it.toFixed(0).padStart(6)} ms`),
      );
    }
  });
}
