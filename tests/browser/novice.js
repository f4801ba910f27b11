/** @file A player who has not read the book, and does only what the page says. */

import assert from "node:assert/strict";

/** @typedef {import("./support.js").Page} Page */

/** A phone's screen. */
export const PHONE = { viewport: { width: 375, height: 700 }, hasTouch: true, isMobile: true };

/**
 * Names a blank character, types the level, and follows Next until the page says that the character is complete.
 * @param {Page} page
 * @param {number} level
 * @param {(task: string) => Promise<unknown>} [watch] is told of each task once the page shows it
 */
export async function followThePage(page, level, watch) {
  const settled = () => page.waitForSelector("body[aria-busy=false]");
  const click = (/** @type {string} */ selector) => page.locator(selector).first().click().then(settled);
  const has = async (/** @type {string} */ selector) => (await page.locator(selector).count()) > 0;
  const type = (/** @type {string} */ selector, /** @type {string | number} */ text) =>
    page
      .locator(selector)
      .first()
      .fill(String(text))
      .then(() => page.locator(selector).first().blur())
      .then(settled);

  let subjects = 0;

  /** Gives each option that is needed the first value that the form offers. */
  async function takeDraft() {
    for (let turn = 0; turn < 5 && (await has("#draft small")); turn += 1) {
      const control = page.locator("#draft .field:has(> label small) :is(select, input)").first();
      if (await control.evaluate((one) => one.matches("select"))) await control.selectOption({ index: 1 });
      else await control.fill("1").then(() => control.blur());
      await settled();
    }
    if (await has("#draft input:not([type])")) await type("#draft input:not([type])", `Subject ${(subjects += 1)}`);
    const isLegal = await has("#take-draft.primary:not([aria-disabled=true])");
    await click(isLegal ? "#take-draft" : "#close-overlay");
    return isLegal;
  }

  /** While the open list shows a problem, narrows it to what the problem names. */
  async function heedTheProblem() {
    const problem = (await page.locator(".overlay .task.bad").allInnerTexts()).join().toLowerCase();
    for (const filter of await page.locator("#filters select").all()) {
      const values = await filter.locator("option").allInnerTexts();
      const index = values.findIndex((value) => problem.includes(` a ${value.split(": ")[1]?.toLowerCase()} `));
      if (index > 0 || (await filter.inputValue())) await filter.selectOption({ index: Math.max(index, 0) });
    }
  }

  /**
   * Types many more copies of what was just taken, if much is left to spend and the page does not object.
   * @param {string} take
   */
  async function buyInBulk(take) {
    const [left] = await page.locator(".overlay .spare b").allInnerTexts();
    const count = `.actions:has(${take}) input`;
    if (!(parseFloat(left ?? "") >= 40) || !(await has(count)) || (await has("#troubles b.bad"))) return;
    const was = Number(await page.locator(count).inputValue());
    for (const more of [29, 9, 0]) {
      await type(count, was + more);
      if (!(await has("#troubles b.bad"))) return;
    }
  }

  /** Takes what the list offers first until the page asks for no more, and leaves what buys nothing. */
  async function choose() {
    const list = await page.locator(".overlay").getAttribute("id");
    const tried = new Set();
    do {
      await heedTheProblem();
      const offered = await page
        .locator("#candidates > :not([hidden]) .take[aria-disabled=false]")
        .evaluateAll((all) =>
          all.filter((one) => !/costs (-|0\b(?!\.))/.test(one.closest("li")?.textContent ?? "")).map((one) => one.id),
        );
      const id = offered.find((id) => !tried.has(id));
      if (!id) return click(".overlay .leave");
      const control = `[id=${JSON.stringify(id)}]`;
      await click(control);
      if ((await has("#draft")) && !(await takeDraft())) tried.add(id);
      else await buyInBulk(control);
    } while (await has(`[id="${list}"] .leave`));
  }

  /** Raises a group of scores one after the other, until the page has no more to say of them. */
  async function raiseScores() {
    const id = await page.locator(".group:focus-within").getAttribute("id");
    const group = `[id="${id}"]`;
    const count = await page.locator(`${group} input`).count();
    for (let turn = 0; turn < 100 && (await has(`${group} .task:not(.bad)`)); turn += 1) {
      const score = `${group} .field:nth-child(${(turn % count) + 1}) input`;
      const was = Number(await page.locator(score).inputValue());
      await type(score, was + 1);
      if (await has("#troubles b.bad")) await type(score, was);
    }
  }

  await settled();
  await type("#name", "Ann");
  if (await has("#level, #input-level")) await type("#level, #input-level", level);
  for (let turn = 0; !(await has("#guide.complete")); turn += 1) {
    const task = await page.locator("#next").innerText();
    assert.ok(turn < 80, `The page does not get past "${task}": ${await page.locator("#troubles").textContent()}`);
    await click("#next");
    await watch?.(task);
    if (await has("#candidates")) await choose();
    else if (await has("#draft")) await takeDraft();
    else if (await has(".group:focus-within")) await raiseScores();
    else if (await has(".choice:focus-within .picks button")) await click(".choice:focus-within .picks button");
    else if (await has(".items:focus-within")) {
      const list = page.locator(".items:focus-within");
      await list.locator(".blank select").selectOption({ index: (await list.locator(".item").count()) + (turn % 2) });
      await settled();
    } else if (await has("select:focus")) await page.locator("select:focus").selectOption({ index: 1 }).then(settled);
    else if (await has("input:focus")) await type(`[id="${await page.locator("input:focus").getAttribute("id")}"]`, 40);
  }
}
