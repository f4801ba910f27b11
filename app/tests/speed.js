/**
 * @file How long the site takes to a sheet, and from a tap to the drawn result, in Chromium on a phone's screen.
 * Chromium slows a page but not its workers. Where a sheet waits for those, their time is also given multiplied.
 */

import { test } from "node:test";

import { PHONE, host, newUser, sheetOf } from "./support.js";

const ROUNDS = 7;

/** How many milliseconds a player looks at a new sheet before her first tap, and at the first screen before that. */
const [GLANCE, READING] = [300, 2000];

/**
 * In each document: notes how long it takes to each drawn sheet, and how long the workers are at work meanwhile. The
 * clock starts with the load, and anew with each tap.
 */
function stopwatch() {
  const now = () => performance.timeOrigin + performance.now();
  const restart = ({ isTrusted, timeStamp }) =>
    isTrusted && Object.assign(top, { start: performance.timeOrigin + timeStamp, work: 0, took: undefined });
  addEventListener("click", restart, true);
  const drawn = () => {
    if (top.awaited && !document.querySelector(top.awaited)) return;
    top.took ??= [now() - top.start, top.work];
    top.onDrawn?.();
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
    const drawn = () => window.took ?? new Promise((resolve) => (window.onDrawn = () => resolve(window.took)));
    const [all, work] = await page.evaluate(drawn);
    return { all, withSlowWorkers: all + (slowdown - 1) * work };
  };
  await page.goto(address, { waitUntil: "commit" });
  await deeds(page, took);
  await page.close();
}

/** Prints how long a sheet takes to be drawn, and a first roll on it. An `example` is tapped on the first screen. */
async function printLoads(what, userOf, address, example) {
  for (const slowdown of [1, 4]) {
    const [drawn, withSlowWorkers, answered] = [[], [], []];
    while (drawn.length < ROUNDS) {
      await timed(await userOf(), address, slowdown, async (page, took) => {
        if (example) {
          await page.getByRole("link", { name: example }).waitFor();
          await page.waitForTimeout(READING);
          await page.getByRole("link", { name: example }).tap();
        }
        const first = await took();
        drawn.push(first.all);
        withSlowWorkers.push(first.withSlowWorkers);
        await page.waitForTimeout(GLANCE);
        await page.evaluate(() => {
          Object.assign(window, {
            start: performance.timeOrigin + performance.now(),
            took: undefined,
            awaited: "#tray",
          });
          window[0].document.querySelector("#sheet .rolls").click();
        });
        answered.push((await took()).all);
        await page.waitForFunction(() => navigator.serviceWorker.controller);
        if (address.includes(".rules")) await page.waitForFunction(() => localStorage.getItem("last-sheet"));
      });
    }
    print(`${what}, slowed ${slowdown} times: drawn`, drawn);
    if (slowdown > 1 && address.includes("with=")) print("  with the workers slowed too", withSlowWorkers);
    print(`${what}, slowed ${slowdown} times: first tap`, answered);
  }
}

function print(what, times) {
  times.sort((one, other) => one - other);
  console.log(
    what.padEnd(64),
    ...[times[times.length >> 1], times.at(-1)].map((it) => `${it.toFixed(0).padStart(6)} ms`),
  );
}

test("the median and the slowest", async (t) => {
  const { address } = await host(t);
  const [bren, yuna] = ["srd5&character=Bren", "gamma&character=Yuna"].map((it) => `${address}#sheet?target=${it}`);
  await printLoads("Yuna, from the first screen", () => newTimedUser(t), address, "Yuna");
  await printLoads("Bren, cold", () => newTimedUser(t), bren);
  await printLoads("Yuna, cold", () => newTimedUser(t), yuna);
  await printLoads("Yuna with an option, cold", () => newTimedUser(t), `${yuna}&with=gamma.regulated_hp`);
  const [times, player] = [{}, await newTimedUser(t)];
  let own;
  await timed(player, yuna, 1, async (page, took) => {
    await took();
    const tap = async (deed, selector) => {
      await sheetOf(page).locator(selector).first().tap();
      (times[deed] ??= []).push((await took()).all);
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
