/** @file The question before a new book: what it is called, and which book it changes. */

import { books } from "prepared:answers";

import { Failure } from "../engine/failure.ts";
import { fill, h, messageOf } from "../shell/dom.ts";
import { type Screen, addressOf, bar } from "../shell/screen.ts";
import { freePath } from "../store/paths.ts";
import { prose } from "./elements.ts";

export const start: Screen = async ({ engine, store }, parameters, signal) => {
  const contents = await engine.call("contents", {});
  const games = books.filter((it) => it.examples.length > 0).map((it) => new Option(it.label, it.name));
  const own = contents.flatMap(({ path, book }) =>
    book ? new Option(book.label, path.replace(/\/book\.rules$/, "")) : [],
  );
  const used = h("select", {}, ...games, ...own, new Option("None: a game of my own", ""));
  used.value = parameters.get("for") ?? "";
  const suggested = () => (used.value ? "House rules" : "My game");
  const name = h("input", { maxLength: 80, autocomplete: "off", placeholder: suggested() });
  used.onchange = () => (name.placeholder = suggested());
  const refusal = h("p", { role: "alert", className: "bad" });

  const create = async () => {
    const files = await engine.call("author.start", {
      name: name.value.trim() || suggested(),
      used: used.value || undefined,
    });
    const [folder] = files[0][0].split("/");
    const free = freePath(folder, store.paths());
    const placeOf = (path: string) => free + path.slice(folder.length);
    for (const [path, text] of files) store.write(placeOf(path), text);
    if (!signal.aborted) location.replace(addressOf("edit", { file: placeOf(files[0][0]) }));
  };
  const submit = h("button", { className: "primary" }, "Start");
  const form = h(
    "form",
    { className: "start" },
    h("p", {}, "You start from a small example that works. Change it, and see at once what that does to a character."),
    h("label", { className: "stack" }, "The book that your rules change", used),
    h("label", { className: "stack" }, "What your rules are called", name),
    refusal,
    h("p", { className: "buttons" }, submit, h("a", { className: "button", href: "#manual" }, "Read the manual")),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    submit.disabled = true;
    create().catch((error: unknown) => {
      const isBroken = error instanceof Failure && error.diagnostics.length > 0;
      fill(refusal, ...prose(isBroken ? `That book has a mistake: ${error.diagnostics[0].message}` : messageOf(error)));
      submit.disabled = false;
    });
  };
  setTimeout(() => name.focus());
  return [bar("Write your own rules"), h("main", { className: "page" }, form)];
};
