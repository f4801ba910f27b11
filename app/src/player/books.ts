/** @file The bundled books on the first screen, and the start of a new character. */

import { books } from "prepared:answers";

import type { Target } from "../engine/commands.ts";
import type { BundledBook, BundledPart } from "../engine/results.ts";
import { button, h } from "../shell/dom.ts";
import { ask, yesOrCancel } from "../shell/notices.ts";
import { addressOf } from "../shell/screen.ts";
import { sheetAddress } from "./sheet.ts";

/** Markdown, from bundling/parts.js. */
declare const TERMS_OF_BOOKS: Record<string, string>;

/** The books that are games, the one with the most examples first. */
export function bundledBooks(): HTMLElement {
  const games = books.filter((it) => it.examples.length > 0).sort((a, b) => b.examples.length - a.examples.length);
  const cards = games.map((book) =>
    card(book, (purpose) => book.options.filter((_, at) => book.purposes[at] === purpose)),
  );
  return h(
    "section",
    {},
    h("h2", {}, "Books"),
    h("div", { className: "cards" }, ...cards),
    h("p", {}, "Is your game missing? ", h("a", { href: addressOf("edit") }, "Write a book of your own"), "."),
  );
}

/** Asks for a name and for optional rules, and goes to the builder. */
export async function newCharacter(target: string, book: string, options: BundledPart[] = []) {
  const name = h("input", { required: true, maxLength: 200, autocomplete: "off", pattern: ".*\\S.*" });
  const boxes = options.map((option) => h("input", { type: "checkbox", value: option.name }));
  const rows = options.map(({ label, description }, position) =>
    h("label", { className: "option" }, boxes[position], h("span", {}, label, h("small", {}, description))),
  );
  const answer = await ask(
    `${book}: a new character`,
    h("label", { className: "stack" }, "Name", name),
    rows.length > 0 && h("details", {}, h("summary", {}, "Optional rules"), ...rows),
    yesOrCancel("Start building"),
  );
  const chosen = boxes.filter((box) => box.checked).map((box) => box.value);
  if (answer === "yes") location.hash = sheetAddress({ target, with: chosen }, name.value.trim());
}

function showTerms(book: string, label: string) {
  const terms = TERMS_OF_BOOKS[book].replace(/\[(.*?)\]\(LICENSE.*?\)/g, "$1").replace(/(\S)\n(?=\S)/g, "$1 ");
  return ask(label, h("pre", { tabIndex: 0 }, terms), h("button", {}, "Close"));
}

function card(
  { name: target, label, description, examples }: BundledBook,
  options: (purpose: string) => BundledPart[],
) {
  const example = (it: BundledPart, of: Target) =>
    h("a", { href: sheetAddress(of), title: it.description ?? "" }, it.label);
  const links = [
    ...examples.map((it) => example(it, { target, character: it.name })),
    ...options("example").map((it) => example(it, { target: it.name })),
  ];
  const otherSheet = (it: BundledPart) =>
    button(`New ${it.name.split(".").at(-1)}`, () => newCharacter(it.name, it.label));
  return h(
    "article",
    { className: "card book", ariaLabel: label },
    h("h3", {}, label),
    h(
      "p",
      {},
      description,
      " ",
      button("Credit and terms", () => showTerms(target, label), "link"),
    ),
    h("p", { className: "examples" }, h("span", { className: "faint" }, "Try"), ...links),
    h(
      "p",
      { className: "buttons" },
      button("New character", () => newCharacter(target, label, options("rule")), "primary"),
      ...options("sheet").map(otherSheet),
      h("a", { href: addressOf("edit", { for: target }), className: "button" }, "Write a house rule"),
    ),
  );
}
