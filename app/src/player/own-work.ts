/** @file The user's own characters and books on the first screen, and what can be done with each. */

import type { Contents } from "../engine/calls.ts";
import type { Target } from "../engine/commands.ts";
import type { BundledPart } from "../engine/results.ts";
import { type Child, button, h } from "../shell/dom.ts";
import { ask } from "../shell/notices.ts";
import { type App, addressOf } from "../shell/screen.ts";
import { downloadWithNeeds, share } from "../transfer/sharing.ts";
import { newCharacter } from "./books.ts";
import { deleteFiles } from "./files.ts";
import { sheetAddress } from "./sheet.ts";

/** A section for her characters and one for her books, where she has any. */
export function ownWork(app: App, contents: Contents[]): Child[] {
  // The characters in a book's tests are nobody's.
  const played = contents.filter(({ path }) => !/(^|\/)tests\//.test(path));
  const characters = played.flatMap((file) => file.characters.map((it) => character(app, file, it)));
  const books = played.flatMap((file) => (file.book ? [book(app, file, file.book)] : []));
  const section = (title: string, cards: HTMLElement[]) =>
    cards.length > 0 && h("section", {}, h("h2", {}, title), h("div", { className: "cards" }, ...cards));
  return [section("Your characters", characters), section("Your house rules and books", books)];
}

function character(app: App, { path }: Contents, { name, label }: BundledPart) {
  const of = { target: path, character: name };
  return card(label, sheetAddress(of), path, () => menu(app, label, of, path));
}

function book(app: App, { path }: Contents, { label, description }: BundledPart) {
  const target = path.replace(/\/book\.rules$/, "");
  const element = card(
    label,
    addressOf("edit", { file: path }),
    description ? `${description} (${target})` : target,
    () => menu(app, label, { target }, path),
  );
  element.append(
    h(
      "p",
      { className: "buttons" },
      button("New character", () => newCharacter(target, label)),
    ),
  );
  return element;
}

function card(label: string, href: string, words: string, showMenu: () => unknown) {
  const more = Object.assign(button("⋯", showMenu, "more"), { ariaLabel: `More for ${label}` });
  const link = h("a", { href }, h("h3", {}, label), h("span", { className: "faint" }, words));
  return h("article", { className: "card own", ariaLabel: label }, link, more);
}

async function menu(app: App, label: string, of: Target, file: string) {
  const deeds: Record<string, () => unknown> = {
    "Share a link": () => share(app, label, of),
    Download: () => downloadWithNeeds(app, of),
    "Edit the text": () => (location.hash = addressOf("edit", { file })),
    Delete: () => deleteFiles(app, of.target),
    Close: () => {},
  };
  const buttons = Object.keys(deeds).map((value) => h("button", { value }, value));
  await deeds[await ask(label, h("p", { className: "faint files" }, of.target), ...buttons)]?.();
}
