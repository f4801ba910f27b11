/** @file The manual: as a pane beside the editor, and as a screen of its own. */

import "./manual.css";

import pages from "manual:pages";

import { fill, h } from "../../shell/dom.ts";
import { type App, type Screen, addressOf, bar } from "../../shell/screen.ts";
import type { Markup } from "../calls.ts";
import { withMarkup } from "../elements.ts";
import { quietly } from "../../shell/latest.ts";
import type { Workbench } from "../workbench.ts";
import type { Pane } from "./panes.ts";

const MOST_FOUND = 40;

export const manualScreen: Screen = (app, parameters) => {
  const { element, show } = manual(app, (page, at) => (location.hash = addressOf("manual", { page, at })));
  setTimeout(() => show(parameters.get("page") ?? "", parameters.get("at") ?? ""));
  return [bar((document.title = "The manual")), h("main", { className: "framed" }, element)];
};

export function manualPane(bench: Workbench): Pane {
  let wanted: [page: string, at: string] | undefined = ["", ""];
  const { element, show } = manual(bench.app, (page, at) => show(page, at));
  bench.on("manual", (...given) => (wanted = given));
  const run = () => {
    if (wanted) show(...wanted);
    wanted = undefined;
  };
  return { element, run };
}

/** The manual's element, and what turns it to a heading. `go` hears where the reader wants to be. */
function manual(app: App, go: (page: string, at: string) => unknown) {
  const contents = h("select", { ariaLabel: "Page" }, ...pages.map((it) => new Option(it.title, it.name)));
  const query = h("input", { type: "search", ariaLabel: "Search the manual", placeholder: "Search" });
  const text = h("article", { tabIndex: 0 });
  const show = (name: string, at: string) => {
    const page = pages.find((it) => it.name === name) ?? pages[0];
    [contents.value, query.value] = [page.name, ""];
    fill(text, withMarkup(page.html as Markup));
    text.scrollTop = 0;
    text.querySelector(`[data-anchor="${CSS.escape(at)}"]`)?.scrollIntoView();
    for (const code of text.querySelectorAll("code.language-rules")) void colour(app, code);
  };
  contents.onchange = () => go(contents.value, "");
  query.oninput = () => (query.value.trim() ? fill(text, search(query.value)) : show(contents.value, ""));
  text.onclick = (event) => {
    const address = (event.target as Element).closest("a")?.hash;
    if (!address) return;
    event.preventDefault();
    const parameters = new URLSearchParams(address.split("?")[1]);
    go(parameters.get("page") ?? "", parameters.get("at") ?? "");
  };
  return {
    element: h("div", { className: "manual" }, h("div", { className: "question" }, contents, query), text),
    show,
  };
}

async function colour({ engine }: App, code: Element) {
  const text = code.textContent;
  const pieces: (Node | string)[] = [];
  let done = 0;
  for (const [from, to, name] of (await quietly(engine.call("author.tokens", { text }))) ?? []) {
    pieces.push(text.slice(done, from), h("span", { className: `as-${name}` }, text.slice(from, (done = to))));
  }
  fill(code, ...pieces, text.slice(done));
}

let sections: { page: (typeof pages)[0]; at: string; heading: string; words: string }[] | undefined;

/** The sections that have every word, first those that have them in their headings. */
function search(query: string) {
  sections ??= pages.flatMap((page) =>
    page.html.split(/(?=<h[1-3] )/).map((html) => {
      const section = withMarkup(html as Markup);
      const heading = section.firstElementChild as HTMLElement;
      return { page, at: heading.dataset.anchor ?? "", heading: heading.textContent, words: section.textContent };
    }),
  );
  const wanted = query.toLowerCase().trim().split(/\s+/);
  const hasAll = (text: string) => wanted.every((word) => text.toLowerCase().includes(word));
  const found = sections
    .filter((it) => hasAll(it.words))
    .sort((a, b) => Number(hasAll(b.heading)) - Number(hasAll(a.heading)));
  const items = found.slice(0, MOST_FOUND).map(({ page, at, heading, words }) => {
    const start = Math.max(words.toLowerCase().indexOf(wanted[0]) - 40, heading.length);
    const link = h("a", { href: addressOf("manual", { page: page.name, at }) }, heading);
    return h("li", {}, link, h("p", { className: "faint" }, `${page.title}: …${words.slice(start, start + 140)}…`));
  });
  return items.length > 0
    ? h("ul", { className: "found" }, ...items)
    : h("p", {}, "The manual does not have these words.");
}
