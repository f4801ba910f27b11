/**
 * @file How long the site takes to its first sheet, and from a tap to the drawn result, in Chromium on a phone's screen.
 * Chromium can slow a page but not its worker, so for a slow processor the worker's time is multiplied here.
 */

import { test } from "node:test";

import { PHONE, host, newUser, sheetOf } from "./support.js";

const ROUNDS = 7;

/** In each document: notes when a sheet has been drawn, and how long the worker has been at work. */
function stopwatch() {
  const now = () => performance.timeOrigin + performance.now();
  addEventListener("click", () => Object.assign(top, { start: now(), work: 0, took: undefined }), true);
  const drawn = () => (top.took ??= [now() - top.start, top.work]);
  document.addEventListener("shown", () => requestAnimationFrame(() => setTimeout(drawn)));
  if (window !== top) return;
  Object.assign(window, { start: performance.timeOrigin, work: 0 });
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message) {
    const sent = now();
    if (typeof message === "string") this.addEventListener("message", () => (top.work += now() - sent), { once: true });
    postMessage.call(this, message);
  };
}

async function timed(t, address, slowdown, deeds) {
  const user = await newUser(t, PHONE);
  await user.addInitScript(stopwatch);
  const page = await user.newPage();
  await (await user.newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: slowdown });
  const took = async () => {
    const [all, work] = await (await page.waitForFunction(() => window.took, null, { polling: 200 })).jsonValue();
    return all + (slowdown - 1) * work;
  };
  await page.goto(address);
  await deeds(page, took);
  await page.close();
}

function print(what, times) {
  times.sort((one, other) => one - other);
  console.log(
    what.padEnd(46),
    ...[times[times.length >> 1], times.at(-1)].map((it) => `${it.toFixed(0).padStart(6)} ms`),
  );
}

test("the median and the slowest", async (t) => {
  const { address } = await host(t);
  const [bren, yuna] = ["srd5&character=Bren", "gamma&character=Yuna"].map((it) => `${address}#sheet?target=${it}`);
  for (const [name, sheet] of Object.entries({ Bren: bren, Yuna: yuna })) {
    for (const slowdown of [1, 4]) {
      const times = [];
      while (times.length < ROUNDS) await timed(t, sheet, slowdown, async (_, took) => times.push(await took()));
      print(`a cold load of ${name}, slowed ${slowdown} times`, times);
    }
  }
  const times = {};
  await timed(t, yuna, 1, async (page, took) => {
    const tap = async (deed, selector) => {
      await sheetOf(page).locator(selector).first().tap();
      (times[deed] ??= []).push(await took());
    };
    for (let round = 0; round < 2 * ROUNDS; round += 1) {
      await tap("asking for the damage", "#first-actions button");
      await sheetOf(page).locator("#tray input").first().fill("7");
      await tap("taking it", "#tray .primary");
      await tap("undoing", "#undo");
      await tap("a roll", "#sheet .rolls");
      await tap("casting a spell", "#sheet .act[data-change][id$='.cast']");
      await tap("undoing", "#undo");
      await tap("opening the list of effects", "#active .add");
      await tap("closing it", "#close-overlay");
    }
  });
  for (const [deed, all] of Object.entries(times)) print(deed, all);
});
