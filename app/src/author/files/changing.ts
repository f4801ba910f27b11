/** @file Makes, moves and deletes the user's files. */

import { books } from "prepared:answers";

import { deleteFiles } from "../../player/files.ts";
import { counted, h, messageOf } from "../../shell/dom.ts";
import { ask, notify, yesOrCancel } from "../../shell/notices.ts";
import type { App } from "../../shell/screen.ts";
import { isHidden, isTaken, nameOf } from "../../store/paths.ts";
import { downloadArchive, downloadFile } from "../../transfer/download.ts";
import { checkPaths } from "../../transfer/incoming.ts";
import type { Editor } from "../editor/editor.ts";
import { folderOf, isRuleFile, isSpreadsheet } from "../file-text.ts";
import type { Workbench } from "../workbench.ts";
import { offerSpreadsheet } from "./spreadsheet.ts";

export async function newFile(bench: Workbench, folder = folderOf(bench.home)) {
  const withEnding = (path: string) => (nameOf(path).includes(".") ? path : `${path}.rules`);
  const words = "A file in a book's folder belongs to that book. A slash in the name makes a folder.";
  const path = await askForPath(bench.app, { title: "New file", words, suggested: `${folder}more.rules`, withEnding });
  if (!path) return;
  bench.app.store.write(path, "");
  bench.show({ file: path });
}

export async function fileMenu(bench: Workbench, editor: Editor, path: string) {
  const { store } = bench.app;
  const isFolder = !store.bytes(path);
  const deeds: Record<string, false | (() => unknown)> = {
    "Use it in the book…": !isFolder && isSpreadsheet(path) && (() => offerSpreadsheet(bench, editor, path)),
    "New file here…": isFolder && (() => newFile(bench, `${path}/`)),
    "Rename or move…": () => move(bench, path),
    Download: () =>
      isFolder ? downloadArchive(store, under(bench.app, path), nameOf(path)) : downloadFile(store, path),
    Delete: () => remove(bench, path),
    Close: () => {},
  };
  const buttons = Object.keys(deeds).map((value) => deeds[value] && h("button", { value }, value));
  const deed = deeds[await ask(path, ...buttons)];
  if (deed) await deed();
}

async function remove(bench: Workbench, path: string) {
  const { store } = bench.app;
  await deleteFiles(bench.app, path);
  if (![bench.home, bench.shown].some((it) => isUnder(it, path) && !store.bytes(it))) return;
  const next = [bench.home, `${folderOf(path)}book.rules`, ...store.paths()].find(
    (it) => isRuleFile(it) && store.bytes(it),
  );
  if (next) bench.show({ file: next }, { replaces: true });
  else location.replace("#");
}

async function move(bench: Workbench, from: string) {
  const { store, engine } = bench.app;
  const words = "Lines that name it after “use” or “from” get the new name too.";
  const ending = store.bytes(from) ? (/\.[^./]*$/.exec(from)?.[0] ?? "") : "";
  const withEnding = (path: string) => (nameOf(path).includes(".") ? path : path + ending);
  const to = await askForPath(bench.app, { title: "Rename or move", words, suggested: from, withEnding, from });
  if (!to || to === from) return;
  const moveAll = (old: string, place: string) => {
    const files = under(bench.app, old).map((path) => [path, store.bytes(path)] as const);
    for (const [path] of files) store.write(path, undefined);
    for (const [path, bytes] of files) store.write(place + path.slice(old.length), bytes);
  };
  const moved = (path: string) => (isUnder(path, from) ? to + path.slice(from.length) : path);
  const before = await engine.call("contents", {});
  const rewritten = await engine.call("author.move", { from, to });
  moveAll(from, to);
  for (const [path, text] of rewritten) store.write(path, text);
  if (rewritten.length > 0) notify(`Changed the paths in ${shortList(rewritten.map(([path]) => path))}.`);
  const [home, shown] = [moved(bench.home), moved(bench.shown)];
  for (const file of [home, shown]) bench.show({ file }, { replaces: true });
  // The log of a character is found by its file.
  const after = await engine.call("contents", {});
  for (const { path, characters } of before.filter((it) => isUnder(it.path, from))) {
    const now = after.find((it) => it.path === moved(path))?.characters ?? [];
    now.forEach(({ records }, position) => moveAll(characters[position].records, records));
  }
}

interface PathQuestion {
  title: string;
  words: string;
  suggested: string;
  withEnding: (typed: string) => string;
  /** What is being moved, and so is in nobody's way. */
  from?: string;
}

/** Asks for a path until it is one that can be written, or the user gives up. */
async function askForPath(app: App, { title, words, suggested, withEnding, from }: PathQuestion) {
  const bundled = books.map(({ name }) => name);
  const field = h("input", {
    value: suggested,
    required: true,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
  });
  const typed = () => withEnding(field.value.trim());
  const objection = (path: string) => {
    try {
      checkPaths([path]);
    } catch (error) {
      return messageOf(error);
    }
    const others = app.store.paths().filter((it) => !from || !isUnder(it, from));
    if (isHidden(path)) return "A name cannot start with a dot.";
    if (path === "book.rules") return "That would make one book of all your files. Put it into a folder.";
    if (isTaken(path, bundled)) return "That is the name of a bundled book.";
    return isTaken(path, others) ? "There is a file or a folder of that name already." : "";
  };
  field.oninput = () => field.setCustomValidity(objection(typed()));
  field.setCustomValidity(objection(typed()));
  const label = h("label", { className: "stack" }, "Name", field);
  const answer = ask(title, label, h("p", { className: "faint" }, words), yesOrCancel("OK"));
  field.setSelectionRange(folderOf(suggested).length, suggested.replace(/\.[^./]*$/, "").length);
  if ((await answer) !== "yes") return undefined;
  // Another tab may have taken the name meanwhile.
  if (objection(typed())) throw new Error(objection(typed()));
  return typed();
}

function shortList([first, ...others]: string[]) {
  return others.length > 0 ? `${first} and ${counted(others.length, "other file")}` : first;
}

function isUnder(path: string, folder: string) {
  return `${path}/`.startsWith(`${folder}/`);
}

function under({ store }: App, folder: string) {
  return store.paths().filter((path) => isUnder(path, folder));
}
