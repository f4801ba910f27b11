/** @file What the tests of the author's screen do again and again. */

import assert from "node:assert/strict";

import { strToU8, zipSync } from "fflate";

import { openApp, soon } from "./support.js";

/** A game whose numbers are easy to follow. */
export const GAME = `book tiny "Tiny"
input might: Int in 1..9 = 3
## How hard you are to hit.
guard = 10 + might
blow = d6 + might
fn twice(amount: Int): Int = 2 * amount
kind weapon { damage: Dice }
weapon Club { damage = d4 }
section Combat { show guard, blow }
`;

export const HOUSE = 'book house "House"\nuse "../tiny"\n\namend guard = previous + 1\n';

export const FILES = {
  "tiny/book.rules": GAME,
  "tiny/examples/hero.rules": 'use ".."\ncharacter Hero { might = 5 }\n',
  "house/book.rules": HOUSE,
};

/** The editor at one of these files, which the user has opened as an archive. */
export async function edit(test, file, files = FILES, options = {}) {
  const page = await openApp(test, "", options);
  const contents = Object.entries(files).map(([path, text]) => [path, strToU8(text)]);
  await page.locator("#files").waitFor();
  await drop(page.locator("main"), "all.zip", zipSync(Object.fromEntries(contents)));
  await page.getByText(/^Opened/).waitFor();
  await page.evaluate((file) => (location.hash = `#edit?${new URLSearchParams({ file })}`), file);
  await page.locator(".problems[aria-busy=false]").waitFor();
  return page;
}

/** Drops a file on an element. */
export function drop(target, name, contents) {
  return target.evaluate(
    (element, [name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      element.dispatchEvent(
        Object.defineProperty(new Event("drop", { bubbles: true }), "dataTransfer", { value: dataTransfer }),
      );
    },
    [name, [...Buffer.from(contents)]],
  );
}

/** Types at the end of the text. */
export async function append(page, text) {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+End");
  await page.keyboard.type(text);
}

/** Waits for a line of the editor. */
export function line(page, text) {
  return page.locator(".cm-line", { hasText: text }).first().waitFor();
}

export async function pane(page, name) {
  await page.getByRole("tab", { name }).click();
  return page.getByRole("tabpanel", { name });
}

/** Waits until the browser has stored this text for a file, or for `null` no file. */
export async function stored(page, path, text) {
  const read = ([path]) =>
    new Promise((resolve) => {
      indexedDB.open("rules").onsuccess = ({ target: { result: database } }) => {
        database.transaction("files").objectStore("files").get(path).onsuccess = ({ target: { result } }) => {
          database.close();
          resolve(result ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(result.bytes) : null);
        };
      };
    });
  await soon(async () => assert.equal(await page.evaluate(read, [path]), text));
}
