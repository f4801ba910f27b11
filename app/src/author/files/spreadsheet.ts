/** @file Writes the lines that make entries of a spreadsheet's rows. */

import { startCompletion } from "@codemirror/autocomplete";

import { counted, h } from "../../shell/dom.ts";
import { ask } from "../../shell/notices.ts";
import type { Editor } from "../editor/editor.ts";
import { folderOf } from "../file-text.ts";
import type { Workbench } from "../workbench.ts";

export async function offerSpreadsheet(bench: Workbench, editor: Editor, path: string) {
  const { home } = bench;
  const { rows, headers, kind, fields, quoted_name } = await bench.app.engine.call("author.spreadsheet", {
    file: path,
  });
  const answer = await ask(
    `Use ${path} in the book?`,
    h("p", { className: "files" }, `It has ${counted(rows, "row")}, with the columns ${headers.join(", ")}.`),
    h("p", {}, "What is each row?"),
    h("button", { value: "known" }, "Something that the book has, such as a spell or a weapon"),
    h("button", { value: "new" }, "A new kind of thing"),
    h("button", {}, "Only keep the file"),
  );
  if (!answer) return;
  bench.show({ file: home });
  await editor.show({ file: home });
  const { view } = editor;
  if (editor.file !== home || view.state.readOnly) return;
  const from = `from ${JSON.stringify(wayBetween(folderOf(home), folderOf(path))).slice(0, -1)}${quoted_name.slice(1)}\n`;
  const declaration = `kind ${kind} {\n${fields.map((field) => `  ${field}\n`).join("")}}\n`;
  const [before, after] =
    answer === "new" ? [`\n${declaration}entries ${kind}`, ` ${from}`] : ["\nentries ", ` ${from}`];
  const end = view.state.doc.length;
  view.dispatch({
    changes: { from: end, insert: before + after },
    selection: { anchor: end + before.length },
    scrollIntoView: true,
  });
  view.focus();
  if (answer === "known") startCompletion(view);
}

/** The relative path from one folder to another. */
function wayBetween(from: string, to: string): string {
  return to.startsWith(from) ? to.slice(from.length) : `../${wayBetween(folderOf(from.slice(0, -1)), to)}`;
}
