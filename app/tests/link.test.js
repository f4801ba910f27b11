import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync } from "node:zlib";

import { ANN, FROZEN, GAME, openApp, openFiles, sheetOf, shows, soon, stored } from "./support.js";

const linkOf = (parcel) => `#link?parcel=${deflateSync(JSON.stringify(parcel)).toString("base64url")}`;

async function follow(page, link) {
  await page.evaluate((link) => (location.hash = link.slice(link.indexOf("#"))), link);
}

test("a link carries a character with the files that it needs, and overwrites nothing", async (t) => {
  const sender = await openApp(t);
  await openFiles(sender, { "game.rules": GAME, "ann.rules": ANN, "secret.rules": "plot = 1" });
  await sender.getByRole("link", { name: "Ann" }).first().click();
  await shows(sender, 8);
  await sender.getByRole("button", { name: "Share" }).click();
  const link = await sender.getByLabel("Link", { exact: true }).inputValue();

  const [receiver, own] = [await openApp(t), { "game.rules": GAME.replace("2 *", "3 *"), "ann.rules": ANN }];
  await openFiles(receiver, own);
  for (let times = 0; times < 2; times += 1) {
    await receiver.getByRole("button", { name: "Open a link" }).click();
    await receiver.getByLabel("Paste the link").fill(link);
    await receiver.keyboard.press("Enter");
    await receiver.getByText("This link holds 2 files.").waitFor();
    if (times === 0) assert.deepEqual(await stored(receiver), own);
    await receiver.getByRole("button", { name: "Add to my files" }).click();
    await shows(receiver, 8);
    await receiver.getByRole("link", { name: "Home" }).click();
  }
  assert.deepEqual(await stored(receiver), { ...own, "shared/ann.rules": ANN, "shared/game.rules": GAME });
});

test("a link carries a house rule, and adds no file to a book of hers", async (t) => {
  const [sender, rule] = [
    await openApp(t),
    'book thursday "Thursday night"\nuse gamma\nrule Cursed { defense -= 2 }\n',
  ];
  await openFiles(sender, { "thursday.rules": rule });
  await sender.getByRole("button", { name: "More for Thursday night" }).click();
  await sender.getByText("Share a link").click();
  const link = await sender.getByLabel("Link", { exact: true }).inputValue();
  const receiver = await openApp(t, link.slice(link.indexOf("#")));
  await receiver.getByRole("button", { name: "Add to my files" }).click();
  await receiver.getByRole("article", { name: "Thursday night" }).waitFor();

  const book = { "night/book.rules": "book night" };
  for (const files of [book, { ...book, "night/extra.rules": "x = 1" }]) {
    await follow(receiver, linkOf({ format: 1, target: "night", files }));
    await receiver.getByRole("button", { name: "Add to my files" }).click();
    await receiver.locator("#files").waitFor();
  }
  const expected = ["night/book.rules", "shared/night/book.rules", "shared/night/extra.rules", "thursday.rules"];
  await soon(async () => assert.deepEqual(Object.keys(await stored(receiver)), expected));
});

test("a link's text stays text", async (t) => {
  const markup = "<img src=x onerror=window.top.isRun=1><b id=made>";
  const text = `book b "${markup}"\n## ${markup}\nx "${markup}" = 7\nsection S "${markup}" { show x }\n## ${markup}\ncharacter A "${markup}" {}`;
  const name = `${markup}.rules`;
  const page = await openApp(t, linkOf({ format: 1, target: name, character: "A", files: { [name]: text } }));
  const isText = async (within) => {
    await within.getByText(markup).first().waitFor();
    assert.equal(await within.locator("img, #made").count(), 0);
  };
  await isText(page);
  await page.getByRole("button", { name: "Add to my files" }).click();
  await isText(sheetOf(page));
  await isText(page);
  await page.getByRole("link", { name: "Home" }).click();
  await page.locator("#files").waitFor();
  await isText(page);
});

test("a link that is cut, too large or odd is refused, and stores nothing", async (t) => {
  const [page, parcel] = [await openApp(t), { format: 1, target: "a.rules" }];
  const many = Object.fromEntries(Array.from({ length: 1001 }, (_, at) => [`${at}.rules`, ""]));
  for (const [link, words] of [
    [linkOf({ ...parcel, files: { "a.rules": GAME } }).slice(0, -10), "not whole"],
    [linkOf({ ...parcel, files: { "a.rules": " ".repeat(100 << 20) } }), "at most 4 MB"],
    ["#link?parcel=%%%", "not whole"],
    [linkOf({ ...parcel, files: many }), "1,000 files"],
    [linkOf({ ...parcel, files: { "a.rules": 7 } }), "not whole"],
    [linkOf({ ...parcel, files: { "../a.rules": "" } }), "cannot be the name"],
    [linkOf(null), "not whole"],
    [linkOf({ ...parcel, files: { ".state/A/log.json": "" } }), "hidden file"],
    [linkOf({ ...parcel, format: 2 }), "later version"],
  ]) {
    await follow(page, link);
    await page.getByRole("alert").getByText(words).waitFor();
  }
  assert.deepEqual(await stored(page), {});
});

test("a link of the first release still opens", async (t) => {
  const page = await openApp(t, JSON.parse(readFileSync(new URL("app.json", FROZEN))).link);
  await page.getByRole("button", { name: "Add to my files" }).click();
  await shows(page, 2 * 4 + 30);
});
