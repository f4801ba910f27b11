/** @file The programs under test. RULES is the path of the built `rules`, and BROWSER_TO_TEST is chromium or firefox. */

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

import { chromium, firefox } from "playwright-core";

export const RULES = resolve(process.env.RULES ?? assert.fail("Set RULES to the path of the built rules program."));

export const IS_FIREFOX = process.env.BROWSER_TO_TEST === "firefox";

/**
 * Starts the browser. Firefox is the one that Debian ships, driven through WebDriver BiDi. Later versions of Playwright
 * send it commands that it does not know, so package.json names one version.
 */
export function launch() {
  if (IS_FIREFOX) return firefox.launch({ channel: "moz-firefox", executablePath: onThePath("firefox-esr") });
  const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath: onThePath("chromium"), args });
}

/** @param {string} name */
function onThePath(name) {
  const paths = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
  return paths.find(existsSync) ?? assert.fail(`There is no ${name} on the PATH.`);
}
