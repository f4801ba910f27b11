/**
 * @file How long the site takes to its first sheet and its first answer, and from a tap to the drawn result, in Chromium on a phone's screen.
 * Chromium can slow a page but not its worker, so for a slow processor the worker's time is multiplied here.
 */

import { test } from "node:test";

import { PHONE, host, newUser, sheetOf } from "./support.js";

const ROUNDS = 7;

/**
 * In each document: notes each time that a sheet has been drawn, and how long the workers have been at work by then.
 * The first sheet is tapped as soon as it is drawn, and the clock starts anew with each later tap.
 */
function stopwatch() {
  const now = () => performance.timeOrigin + performance.now();
  const restart = ({ isTrusted }) => isTrusted && Object.assign(top, { start: now(), work: 0, took: undefined });
  addEventListener("click", restart, true);
  const drawn = () => {
    if (top.drawn === undefined) {
      top.drawn = now() - top.start;
      document.querySelector("#sheet .rolls").click();
    } else if (top.took === undefined && (top.start > top.performance.timeOrigin || document.getElementById("tray"))) {
      top.took = [now() - top.start, top.work];
    }
  };
  document.addEventListener("shown", () => requestAnimationFrame(() => setTimeout(drawn)));
  if (window !== top) return;
  Object.assign(window, { start: performance.timeOrigin, work: 0 });
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = function (message, ...rest) {
    const [sent, isAnswered] = [now(), !(message instanceof WebAssembly.Module)];
    if (isAnswered) this.addEventListener("message", () => (top.work += now() - sent), { once: true });
    postMessage.call(this, message, ...rest);
  };
}

async function newTimedUser(t) {
  const user = await newUser(t, PHONE);
  await user.addInitScript(stopwatch);
  return user;
}

async function timed(user, address, slowdown, deeds) {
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

/** Prints how long loads take to the drawn sheet, for which no worker is needed, and to the answer of the first tap. */
async function printLoads(what, userOf, address) {
  for (const slowdown of [1, 4]) {
    const [drawn, answered] = [[], []];
    while (drawn.length < ROUNDS) {
      await timed(await userOf(), address, slowdown, async (page, took) => {
        answered.push(await took());
        drawn.push(await page.evaluate(() => window.drawn));
        await page.waitForFunction(() => navigator.serviceWorker.controller);
        if (address.includes(".rules")) await page.waitForFunction(() => localStorage.getItem("last-sheet"));
      });
    }
    print(`${what}, slowed ${slowdown} times: drawn`, drawn);
    print(`${what}, slowed ${slowdown} times: tap answered`, answered);
  }
}

function print(what, times) {
  times.sort((one, other) => one - other);
  console.log(
    what.padEnd(52),
    ...[times[times.length >> 1], times.at(-1)].map((it) => `${it.toFixed(0).padStart(6)} ms`),
  );
}

test("the median and the slowest", async (t) => {
  const { address } = await host(t);
  const [bren, yuna] = ["srd5&character=Bren", "gamma&character=Yuna"].map((it) => `${address}#sheet?target=${it}`);
  await printLoads("Bren, cold", () => newTimedUser(t), bren);
  await printLoads("Yuna, cold", () => newTimedUser(t), yuna);
  const [times, player] = [{}, await newTimedUser(t)];
  let own;
  await timed(player, yuna, 1, async (page, took) => {
    await took();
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
    await page.waitForFunction(() => localStorage.getItem("last-sheet"));
    own = page.url();
  });
  for (const [deed, all] of Object.entries(times)) print(deed, all);
  await printLoads("her own Yuna, again", () => player, own);
});
