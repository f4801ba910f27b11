/**
 * @file How long the play screen takes from a tap to the drawn result, for Gamma's level 20 example on a phone's screen.
 * The character has a file, so a time includes saving it. The words after the script's name another book and example.
 */

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { RULES, launch } from "./programs.js";

const ROUNDS = 20;
const [book = "gamma", name = "Yuna"] = process.argv.slice(2);

const folder = mkdtempSync(join(tmpdir(), "rules-"));
const server = spawn(RULES, ["serve", book, "--character", name, "--port", "0"], {
  cwd: folder,
  env: { ...process.env, XDG_STATE_HOME: folder },
  stdio: ["ignore", "pipe", "inherit"],
});
const browser = await launch();
try {
  const [line] = await once(createInterface(server.stdout), "line");
  const page = await browser.newPage({ viewport: { width: 390, height: 760 }, hasTouch: true });
  await page.goto(`${/http:\S+/.exec(line)?.[0]}#play`);
  await page.locator("#save").tap();
  await page.locator("#save-as .primary").tap();
  await page.locator("#save").waitFor({ state: "hidden" });

  /** @type {Map<string, number[]>} */
  const times = new Map();
  const tap = async (/** @type {string} */ deed, /** @type {string} */ selector) => {
    const timing = await page.evaluateHandle(timeTheNextTap);
    await page.locator(selector).first().tap();
    times.set(deed, [...(times.get(deed) ?? []), await timing.evaluate(({ drawn }) => drawn)]);
  };
  for (let round = 0; round < ROUNDS; round += 1) {
    await tap("asking for the damage", "#first-actions button");
    await page.locator("#tray input").first().fill("7");
    await tap("taking it", "#tray .primary");
    await tap("undoing that", "#undo");
    await tap("a roll", "#sheet .rolls");
    await tap("its odds", "#show-odds");
    await tap("casting a spell", "#sheet .act[data-change][id$='.cast']");
    await tap("undoing that", "#undo");
    await tap("opening the list of effects", "#active .add");
    await tap("switching one on", "#candidates button.take[data-change]:not([aria-disabled=true])");
    await tap("closing the list", "#close-overlay");
    await tap("undoing that", "#undo");
    await tap("closing the tray", "#close-tray");
  }
  console.log(`${"from tap to drawn".padEnd(30)}    median   slowest`);
  for (const [deed, all] of times) {
    all.sort((one, other) => one - other);
    const shown = [all[all.length >> 1], all[all.length - 1]].map((time) => `${time.toFixed(0).padStart(6)} ms`);
    console.log(deed.padEnd(30), ...shown);
  }
} finally {
  await browser.close();
  if (server.kill()) await once(server, "exit");
  rmSync(folder, { recursive: true });
}

/** In the page: the milliseconds from the next click to the end of the first frame that has the server's answer. */
function timeTheNextTap() {
  let start = 0;
  document.addEventListener("click", ({ timeStamp }) => (start = timeStamp), { once: true, capture: true });
  /** @type {Promise<number>} */
  const drawn = new Promise((resolve) => {
    const afterTheFrame = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    document.addEventListener("shown", afterTheFrame, { once: true });
  });
  return { drawn };
}
