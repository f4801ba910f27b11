/** @file The user's files and folders, beside the editor. */

import { button, fill, h } from "../../shell/dom.ts";
import { addressOf } from "../../shell/screen.ts";
import { isHidden, nameOf } from "../../store/paths.ts";
import { choose } from "../../transfer/opening.ts";
import type { Editor } from "../editor/editor.ts";
import { textButton } from "../elements.ts";
import type { Workbench } from "../workbench.ts";
import { addFiles } from "./adding.ts";
import { fileMenu, newFile } from "./changing.ts";

export function fileTree(bench: Workbench, editor: Editor): HTMLElement {
  const tree = h("div", { className: "tree" });
  /** The folders that are unfolded, each with its slash. Only their files are drawn. */
  const unfolded = new Set<string>();
  let drawn = "";

  const row = (path: string, main: HTMLElement) => {
    const more = textButton("⋯", () => fileMenu(bench, editor, path), "more");
    more.ariaLabel = `More for ${path}`;
    main.title = path;
    return h("div", { className: "row" }, main, more);
  };
  const listOf = (folder: string, paths: string[]): HTMLElement => {
    const inside = paths.filter((path) => path.startsWith(folder));
    const tops = new Set(inside.map((path) => folder + /^[^/]*\/?/.exec(path.slice(folder.length))![0]));
    const item = (path: string) => {
      if (!path.endsWith("/")) {
        const file = textButton(nameOf(path), () => bench.show({ file: path }));
        file.ariaCurrent = String(path === bench.shown);
        return h("li", {}, row(path, file));
      }
      const toggle = textButton(nameOf(path.slice(0, -1)), () => {
        if (!unfolded.delete(path)) unfolded.add(path);
        draw();
      });
      toggle.ariaExpanded = String(unfolded.has(path));
      return h("li", {}, row(path.slice(0, -1), toggle), unfolded.has(path) && listOf(path, inside));
    };
    const rank = (path: string) => (nameOf(path) === "book.rules" ? 0 : path.endsWith("/") ? 1 : 2);
    return h("ul", {}, ...[...tops].sort((one, other) => rank(one) - rank(other)).map(item));
  };
  const draw = () => {
    const paths = bench.app.store.paths().filter((path) => !isHidden(path));
    const state = JSON.stringify([paths, bench.shown, [...unfolded]]);
    if (state === drawn) return;
    drawn = state;
    const focused = tree.querySelector<HTMLElement>(":focus")?.title;
    fill(tree, listOf("", paths));
    [...tree.querySelectorAll("button")].find((it) => focused && it.title === focused)?.focus();
  };
  const reveal = () => {
    for (const { index } of bench.shown.matchAll(/\//g)) unfolded.add(bench.shown.slice(0, index + 1));
    draw();
  };
  // A folder that is dropped changes many files at once.
  let frame = 0;
  bench.on("files", () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  });
  bench.on("show", reveal);
  reveal();

  return h(
    "section",
    { className: "file-list", ariaLabel: "Your files" },
    h("h2", {}, "Your files"),
    tree,
    button("New file…", () => newFile(bench)),
    button("Add a spreadsheet or file…", () => addFiles(bench, editor, choose("files"))),
    button("Add a folder…", () => addFiles(bench, editor, choose("folder"))),
    h("a", { className: "button", href: addressOf("edit") }, "Start another book…"),
    h("p", { className: "faint" }, "You can also drop files and folders here."),
  );
}
