import assert from "node:assert/strict";
import { test } from "node:test";

import { FILES, HOUSE, append, drop, edit, line, stored } from "./author-support.js";
import { holdTheEngine } from "./support.js";

const BOOK = "house/book.rules";

test("the editor colours, computes, completes, mends and tidies", async (t) => {
  const page = await edit(t, BOOK);
  await page.locator(".as-keyword", { hasText: "amend" }).waitFor();
  await page.locator(".as-value", { hasText: "guard" }).waitFor();
  await page.locator(".hint", { hasText: "16" }).waitFor();

  await append(page, "bold   =  twice(");
  await page.locator(".signature-card b", { hasText: "amount: Int" }).waitFor();
  await page.keyboard.type("mig");
  await page.locator(".cm-tooltip-autocomplete li", { hasText: "might" }).click();
  await page.locator(".hint", { hasText: "10" }).waitFor();

  await append(page, " + gaurd ");
  await page.locator(".cm-lintRange-error", { hasText: "gaurd" }).waitFor();
  await page.locator(".problems[aria-busy=false]").getByRole("button", { name: "Change to guard" }).click();
  await page.locator(".hint", { hasText: "26" }).waitFor();
  await page.getByText("No mistakes").waitFor();

  await page.keyboard.press("Control+s");
  await stored(page, BOOK, `${HOUSE}bold = twice(might) + guard\n`);
});

test("a word that has no completion left is a mistake at once", async (t) => {
  const page = await edit(t, BOOK);
  await append(page, "bold = mig");
  await page.locator(".cm-tooltip-autocomplete").waitFor();
  await page.keyboard.type("zzz");
  await page.locator(".cm-lintRange-error", { hasText: "migzzz" }).waitFor();
});

test("the check follows the text when typing has outrun a slow engine's completions", async (t) => {
  const page = await edit(t, BOOK);
  await append(page, "bold = 1 + ");
  await page.getByText("1 mistake").waitFor();
  const release = await holdTheEngine(page);
  // The question about the number is still open when the space is typed.
  await page.keyboard.type("5 ", { delay: 200 });
  await release();
  await page.getByText("No mistakes").waitFor();
});

test("a name is explained, leads to its declaration and back, and is renamed in every file", async (t) => {
  const page = await edit(t, BOOK);
  await append(page, "# mine");
  await page.locator(".as-value", { hasText: "guard" }).click();
  await page.keyboard.press("Control+i");
  await page.locator(".name-card", { hasText: /How hard you are to hit.*For Hero.*Guard = 16/s }).waitFor();
  await page.keyboard.press("F12");
  await line(page, "guard = 10 + might");
  await page.keyboard.press("F2");
  await page.getByLabel("The new name").fill("ward");
  await page.keyboard.press("Enter");
  await line(page, "show ward, blow");
  await page.goBack();
  await line(page, "amend ward = previous");
  await page.getByRole("button", { name: "Undo" }).click();
  await stored(page, BOOK, HOUSE.replace("guard", "ward"));
});

test("a file keeps its mark and its line ends, and places count past wide characters", async (t) => {
  const text = '\ufeffbook house "Hé 🎲"\r\nuse "../tiny"\r\n# 🎲é\r\namend guard = previous + mihgt\r\n';
  const page = await edit(t, BOOK, { ...FILES, [BOOK]: text });
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "mihgt");
  await page.getByRole("button", { name: "Change to might" }).click();
  await append(page, "bold = gua");
  await page.locator(".cm-tooltip-autocomplete li", { hasText: "guard" }).click();
  await stored(page, BOOK, `${text.replace("mihgt", "might")}bold = guard`);
});

test("files are made and moved, and follow another tab", async (t) => {
  const page = await edit(t, BOOK);
  await page.getByRole("button", { name: "New file…" }).click();
  await page.getByLabel("Name", { exact: true }).fill("house/book");
  await page.keyboard.press("Enter");
  await page.locator("dialog input:invalid").fill("house/extra/luck");
  await page.keyboard.press("Enter");
  await page.locator(".file-name", { hasText: "house/extra/luck.rules" }).waitFor();
  await append(page, "luck = guard + 4 ");
  await page.locator(".hint", { hasText: "20" }).waitFor();

  await page.getByRole("button", { name: "More for house/extra", exact: true }).click();
  await page.getByRole("button", { name: "Rename or move…" }).click();
  await page.getByLabel("Name", { exact: true }).fill("house/more");
  await page.keyboard.press("Enter");
  await stored(page, "house/more/luck.rules", "luck = guard + 4 ");
  await stored(page, "house/extra/luck.rules", null);

  const other = await page.context().newPage();
  await other.goto(page.url());
  await line(other, "luck = guard");
  await append(other, "+ 1");
  await page.bringToFront();
  await line(page, "luck = guard + 4 + 1");
});

test("the paths that name a moved file, and those inside it, stay right", async (t) => {
  const house = (game, arms) =>
    `\ufeffbook house\r\nuse "${game}" # "../tiny"\r\nentries weapon from "${arms}" { name from "arms.csv" }\r\n` +
    `input friend: character("${game}")?\r\nreach = Pike.damage + guard\r\n`;
  const ann = (rules, hero) => `use "${rules}"\ncharacter Ann { friend = Hero from "${hero}" }\n`;
  const page = await edit(t, BOOK, {
    ...FILES,
    [BOOK]: house("../tiny", "./arms.csv"),
    "house/arms.csv": "arms.csv,Damage\nPike,2d6\n",
    "ann.rules": ann("house", "tiny/examples/hero.rules"),
  });
  const move = async (from, to) => {
    await page.getByRole("button", { name: `More for ${from}`, exact: true }).click();
    await page.getByRole("button", { name: "Rename or move…" }).click();
    await page.getByLabel("Name", { exact: true }).fill(to);
    await page.keyboard.press("Enter");
  };
  await move("tiny", "games/{small}");
  const game = "games/\\{small\\}";
  await stored(page, BOOK, house(`../${game}`, "./arms.csv"));
  await stored(page, "games/{small}/examples/hero.rules", FILES["tiny/examples/hero.rules"]);
  await line(page, `use "../${game}"`);

  await move("house/arms.csv", "tables/pikes.csv");
  await stored(page, BOOK, house(`../${game}`, "../tables/pikes.csv"));
  await move(BOOK, "mine.rules");
  await stored(page, "mine.rules", house(game, "tables/pikes.csv"));
  await stored(page, "ann.rules", ann("mine.rules", `${game}/examples/hero.rules`));
  await page.locator(".problems[aria-busy=false]", { hasText: "No mistakes" }).waitFor();
});

test("a spreadsheet can hold entries of a kind that the book has", async (t) => {
  const page = await edit(t, BOOK);
  await drop(page.locator(".cm-content"), "arms.csv", "Name,Damage\nPike,2d6\n");
  await page.getByRole("button", { name: "Something that the book has" }).click();
  await page.locator(".cm-tooltip-autocomplete li", { hasText: "weapon" }).click();
  await stored(page, BOOK, `${HOUSE}\nentries weapon from "arms.csv"\n`);
});

test("a dropped spreadsheet becomes entries, and a newer one replaces it", async (t) => {
  const page = await edit(t, BOOK);
  const table = "Name,Gold Cost,Heals,Rare,Note\nSalve,5,d4 + 1,no,\nElixir,40,3d6,yes,Smells bad\n";
  await drop(page.locator(".cm-content"), "Potions.csv", table);
  await page.getByRole("button", { name: "A new kind of thing" }).click();
  const kind = "kind potions {\n  gold_cost: Int\n  heals: Dice\n  rare: Bool\n  note: Text?\n}\n";
  await stored(page, BOOK, `${HOUSE}\n${kind}entries potions from "Potions.csv"\n`);
  await append(page, "both = Salve.gold_cost + Elixir.gold_cost ");
  await page.locator(".hint", { hasText: "45" }).waitFor();

  await drop(page.locator(".cm-content"), "Potions.csv", table.replace("40", "many"));
  await page.getByRole("button", { name: "Replace" }).click();
  await page.locator(".problems").getByRole("button", { name: "house/Potions.csv:3" }).click();
  await page.locator(".cm-lintRange-error", { hasText: "many" }).waitFor();
});
