import assert from "node:assert/strict";
import { test } from "node:test";

import { DIST, host, newUser, sheetOf, visit } from "./support.js";

for (const form of ["the site", "the one file"]) {
  test(`${form} opens an example, and keeps what is done to it`, async (t) => {
    const address = form === "the site" ? (await host(t)).address : new URL("rules.html", DIST).href;
    const page = await visit(await newUser(t), address);
    await page.getByRole("link", { name: "Vivi" }).click();
    await sheetOf(page).locator("#to-build").click();
    await sheetOf(page).locator("#steps .levels label").first().click();
    await sheetOf(page).locator("#name").selectText();
    await page.keyboard.type("Mog");
    await page.keyboard.press("Enter");
    await sheetOf(page).getByText("Saved in mog.rules").waitFor();
    await page.reload();
    await sheetOf(page).getByRole("heading", { name: "Mog" }).waitFor();
    assert.equal(await page.title(), "Mog");
  });
}
