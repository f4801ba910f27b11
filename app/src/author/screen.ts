/** @file The author's screen: her files, the editor, and the panes beside it. */

import "../../../src/web/assets/explanation.css";
import "./author.css";

import { button, h } from "../shell/dom.ts";
import { type Screen, bar } from "../shell/screen.ts";
import { downloadWithNeeds, share } from "../transfer/sharing.ts";
import { Editor } from "./editor/editor.ts";
import { acceptDrops } from "./files/adding.ts";
import { fileTree } from "./files/tree.ts";
import { panes } from "./panes/panes.ts";
import { splitter } from "./splitter.ts";
import { start } from "./start.ts";
import { Workbench } from "./workbench.ts";

/** The columns, with the labels of the buttons that choose one where there is no room for all. */
const COLUMNS = { files: "Files", text: "Text", panes: "Results" };

export const edit: Screen = async (app, parameters, signal) => {
  if (!parameters.has("file")) return start(app, parameters, signal);
  const bench = new Workbench(app, parameters, signal);
  await bench.lookUpUnit(signal);
  if (signal.aborted) return [];
  const editor = new Editor(bench);
  const columns = h("div", { className: "columns" }, fileTree(bench, editor), editor.element);
  columns.append(splitter(columns), panes(bench));

  const showColumn = (wanted: string) => {
    columns.dataset.shown = wanted;
    for (const it of switches) it.ariaPressed = String(it.name === wanted);
  };
  const switches = Object.entries(COLUMNS).map(([name, label]) =>
    Object.assign(
      button(label, () => showColumn(name)),
      { name },
    ),
  );
  showColumn("text");
  // The editor can take the focus only once it is in sight.
  bench.on("show", (destination) => {
    showColumn("text");
    void editor.show(destination);
  });
  bench.on("manual", () => showColumn("panes"));

  const title = h("span");
  const entitle = () => (document.title = title.textContent = bench.unit?.title ?? bench.unit?.target ?? bench.shown);
  bench.on("unit", entitle);
  entitle();
  const ofTheUnit = () => {
    const character = !bench.unit?.title && bench.character?.home === bench.home ? bench.character.name : undefined;
    return { target: bench.trying.unit, character };
  };
  const top = bar(
    title,
    button("Share", () => share(app, document.title, ofTheUnit())),
    button("Download", () => downloadWithNeeds(app, ofTheUnit())),
    button("Help", () => bench.emit("manual", "app-editor", "")),
  );
  const main = h("main", { className: "author" }, columns, h("nav", { ariaLabel: "Parts of the screen" }, ...switches));
  stayAboveTheKeyboard(signal);
  acceptDrops(main, bench, editor);
  return [top, main];
};

/** Has a phone's keyboard shorten the screen, and not cover its lower part. */
function stayAboveTheKeyboard(signal: AbortSignal) {
  const viewport = document.querySelector<HTMLMetaElement>("meta[name=viewport]")!;
  const { content } = viewport;
  viewport.content += ", interactive-widget=resizes-content";
  signal.addEventListener("abort", () => (viewport.content = content));
}
