/** @file A folder of files to run `rules` in, its server, and a browser. */

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";

import { RULES, launch } from "./programs.js";

/** @typedef {import("node:test").TestContext} Test */
/** @typedef {import("playwright-core").Page} Page */

const browser = await launch();
after(() => browser.close());

/**
 * A temporary folder with these files, which lasts as long as the test.
 * @param {Test} test
 * @param {Record<string, string>} [files]
 */
export function project(test, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "rules-"));
  /** @type {import("node:child_process").ChildProcess[]} */
  const servers = [];
  const killServers = async () => {
    for (const server of servers.splice(0)) if (server.kill("SIGKILL")) await once(server, "exit");
  };
  test.after(() => killServers().then(() => rmSync(folder, { recursive: true })));
  const write = (/** @type {string} */ name, /** @type {string} */ text) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  return {
    folder,
    write,
    killServers,
    read: (/** @type {string} */ name) => readFileSync(join(folder, name), "utf8"),

    /**
     * Runs a command that must end well, and gives its standard output.
     * @param {string[]} words
     */
    run(...words) {
      const { status, stdout, stderr } = spawnSync(RULES, words, { cwd: folder, encoding: "utf8", maxBuffer: 1 << 26 });
      assert.equal(status, 0, stdout + stderr);
      return stdout.trimEnd();
    },

    /**
     * Starts `rules serve` on a free port unless it is given one, and gives its address.
     * @param {string[]} words
     */
    async serve(...words) {
      const server = spawn(RULES, ["serve", ...words, ...(words.includes("--port") ? [] : ["--port", "0"])], {
        cwd: folder,
        env: { ...process.env, XDG_STATE_HOME: join(folder, ".state") },
        stdio: ["ignore", "pipe", "inherit"],
      });
      servers.push(server);
      const [line] = await Promise.race([once(createInterface(server.stdout), "line"), once(server, "exit")]);
      return /http:\S+/.exec(String(line))?.[0] ?? assert.fail(`rules serve gave no address: ${line}`);
    },
  };
}

/**
 * Opens an address in a page of its own. The test fails if a script there throws or opens an alert.
 * @param {Test} test
 * @param {string} address
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function open(test, address, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
  /** @type {string[]} */
  const mishaps = [];
  page.on("pageerror", (error) => mishaps.push(error.message));
  page.on("dialog", (dialog) => {
    mishaps.push(dialog.message());
    void dialog.accept();
  });
  test.after(async () => {
    await page.close();
    assert.deepEqual(mishaps, []);
  });
  await page.goto(address);
  return page;
}

/**
 * Fails if a page is wider than its screen.
 * @param {import("playwright-core").Page} page
 */
export async function fitsItsScreen(page) {
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.ok(width <= (page.viewportSize()?.width ?? 0), `it is ${width} pixels wide`);
}
