/** @file The first screen. */

import { h } from "../shell/dom.ts";
import type { Screen } from "../shell/screen.ts";
import { sheetAddress } from "./sheet.ts";

export const home: Screen = async ({ engine }) => {
  const { books } = await engine.call("books", {});
  const cards = books
    .filter(({ examples }) => examples.length > 0)
    .map(({ name: target, label, examples }) => {
      const links = examples.map((it) =>
        h("li", {}, h("a", { href: sheetAddress({ target, character: it.name }) }, it.label)),
      );
      return h("section", {}, h("h2", {}, label), h("ul", {}, ...links));
    });
  return [h("main", { className: "page" }, ...cards)];
};
