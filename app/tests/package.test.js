import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { IS_FIREFOX, RULES } from "../../tests/browser/programs.js";
import { DEEP_WORK } from "./deep-work.js";
import { ANN, DIST, FROZEN, GAME, host, newUser, visit } from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "rules-"));
after(() => rmSync(folder, { recursive: true }));
const write = (name, text) => writeFileSync(join(folder, name), text);
const run = (program, ...words) => String(execFileSync(program, words, { cwd: folder, timeout: 60_000 }));

const tarball = readdirSync(DIST).find((name) => name.endsWith(".tgz"));
write("package.json", '{ "type": "module" }');
write("engine.js", 'export * from "rules-engine";');
write("index.html", "<!doctype html><title>A page</title>");
run("npm", "install", "--offline", "--no-audit", fileURLToPath(new URL(tarball, DIST)));
const { start, Failure } = await import(pathToFileURL(join(folder, "engine.js")));

/** Node is the same whichever browser is tested, so it is tested with one of them. */
const inNode = IS_FIREFOX ? () => {} : test;

/** What the command prints as JSON. */
function native(...words) {
  const options = { cwd: folder, maxBuffer: 1 << 28 };
  return new Promise((resolve) =>
    execFile(RULES, [...words, "--format", "json"], options, (_, json) => resolve(json)),
  ).then(JSON.parse);
}

/** The package's engine in a page, as `rules` there. */
async function pageWithEngine(t) {
  const page = await visit(await newUser(t), (await host(t, { folder: pathToFileURL(`${folder}/`) })).address);
  await page.evaluate(async () => {
    window.rules = await (await import(new URL("node_modules/rules-engine/browser.js", location.href))).start();
  });
  return page;
}

/** What `x` comes to in a book, or why it has no value. */
async function valueOfX(text, rules = window.rules) {
  rules.writeFile("deep.rules", text);
  const question = { target: "deep.rules", formula: "x" };
  try {
    await rules.call("explain", question);
    return (await rules.call("eval", question)).value;
  } catch (failure) {
    return failure.diagnostics[0]?.message ?? failure.message;
  }
}

async function assertLimitsHold(compute) {
  for (const [name, text, due] of DEEP_WORK) {
    const found = await compute(text);
    assert.ok(typeof due === "string" ? String(found).includes(`limit of ${due}`) : found === due, `${name}: ${found}`);
  }
}

test("in a page, every bundled example has the same JSON as from the command", async (t) => {
  const [page, { books }] = [await pageWithEngine(t), await native("books")];
  const examples = books.flatMap(({ name, examples }) => examples.map((it) => ({ target: name, character: it.name })));
  assert.ok(new Set(examples.map(({ target }) => target)).size >= 6);
  for (const of of examples) {
    const inPage = page.evaluate(async (of) => JSON.stringify(await window.rules.call("sheet", of)), of);
    assert.equal(
      await inPage.then(String),
      JSON.stringify(await native("sheet", of.target, "--character", of.character)),
      of.character,
    );
  }
});

test("in a page, the limits hold", async (t) => {
  const page = await pageWithEngine(t);
  await assertLimitsHold((text) => page.evaluate(valueOfX, text));
});

inNode("in Node, the limits hold", async () => {
  const rules = await start();
  await assertLimitsHold((text) => valueOfX(text, rules));
});

inNode("each call answers as its command does", async () => {
  const [rules, vivi, asVivi] = [
    await start(),
    { target: "gamma", character: "Vivi" },
    ["gamma", "--character", "Vivi"],
  ];
  const files = {
    "game.rules": `${GAME}action train(by: Int) { might += by + throw(d6) }\ntest "wrong" { expect punch == 3 }`,
    "ann.rules": ANN,
    "house.rules": "use gamma\nrule Cursed { defense -= 2 }",
    "typo.rules": "x = 1\ny = xx",
  };
  for (const [name, text] of Object.entries(files)) {
    write(name, text);
    rules.writeFile(name, text);
  }
  for (const [call, given, words] of [
    ["books", {}, ["books"]],
    ["check", { paths: ["typo.rules"] }, ["check", "typo.rules"]],
    ["test", { paths: ["game.rules"] }, ["test", "game.rules"]],
    [
      "sheet",
      { ...vivi, at_level: 3, with: ["house.rules"] },
      ["sheet", ...asVivi, "--at-level", "3", "--with", "house.rules"],
    ],
    [
      "eval",
      { target: "ann.rules", formula: "punch / 4", set: ["might = 7"] },
      ["eval", "ann.rules", "punch / 4", "--set", "might = 7"],
    ],
    ["explain", { ...vivi, formula: "defense" }, ["explain", ...asVivi, "defense"]],
    ["options", { ...vivi, choice: "feats" }, ["options", ...asVivi, "feats"]],
    ["odds", { formula: "4d6kh3" }, ["odds", "4d6kh3"]],
    ["roll", { formula: "10d1000", seed: 7, times: 3 }, ["roll", "10d1000", "--seed", "7", "--times", "3"]],
    ["diff", { before: vivi, after: { ...vivi, with: ["house.rules"] } }, ["diff", ...asVivi, "--with", "house.rules"]],
    ["actions", { target: "ann.rules" }, ["do", "ann.rules"]],
    [
      "do",
      { target: "ann.rules", actions: ["train(2)"], throws: [3] },
      ["do", "ann.rules", "train(2)", "--throws", "3"],
    ],
  ]) {
    assert.deepEqual(await rules.call(call, given), await native(...words), call);
  }
  assert.match(rules.readFile("ann.rules"), /might = 9/);
  assert.equal(rules.readFile("ann.rules"), readFileSync(join(folder, "ann.rules"), "utf8"));
});

inNode("the frozen files give their values, with their spreadsheets and workbooks", async () => {
  const rules = await start();
  cpSync(new URL("..", FROZEN), join(folder, "frozen"), { recursive: true });
  for (const path of readdirSync(join(folder, "frozen"), { recursive: true }).filter((it) => /\.\w+$/.test(it))) {
    rules.writeFile(`frozen/${path}`, readFileSync(join(folder, "frozen", path)));
  }
  const [{ passed, failed }, due] = await Promise.all([
    rules.call("test", { paths: ["frozen"] }),
    native("test", "frozen"),
  ]);
  assert.deepEqual([passed, failed], [due.passed, 0]);
});

inNode("a call that is refused or stopped fails, and the next one works", async () => {
  const [rules, punch] = [await start(), { target: "ann.rules", formula: "punch" }];
  rules.writeFile("game.rules", GAME);
  rules.writeFile("./ann.rules", ANN);
  const isTypo = (it) => it instanceof Failure && it.kind === "refused" && it.diagnostics[0].code === "unknown-name";
  await assert.rejects(rules.call("eval", { ...punch, formula: "pnuch" }), isTypo);
  await assert.rejects(rules.call("eval", { target: "ann.rules" }), /missing field `formula`/);
  await assert.rejects(rules.call("eval", { ...punch, with: "house.rules" }), /cannot be read/);
  const long = rules.call("test", { paths: ["gamma"] });
  setTimeout(rules.stop);
  await assert.rejects(long, { kind: "stopped" });
  assert.equal((await rules.call("eval", punch)).value, 8);
  rules.removeFile("ann.rules");
  await assert.rejects(rules.call("eval", punch), { kind: "refused" });
});

inNode("the example of its README runs and ends, and its types refuse a wrong call", () => {
  const example = /```js\n(.*?)```/s.exec(readFileSync(join(folder, "node_modules/rules-engine/README.md"), "utf8"))[1];
  write("example.js", example);
  assert.equal(run(process.execPath, "example.js").trim(), "16");
  write("typed.ts", `${example}\n// @ts-expect-error\nawait rules.call("eval", { target: "gamma" });\n`);
  const compiler = fileURLToPath(new URL("../node_modules/.bin/tsc", import.meta.url));
  run(compiler, "--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "typed.ts");
});
