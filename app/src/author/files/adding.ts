/** @file Takes in what is dropped on the author's screen, or chosen there. */

import { open } from "../../player/files.ts";
import { h } from "../../shell/dom.ts";
import { ask, notify, yesOrCancel } from "../../shell/notices.ts";
import { areSame } from "../../store/database.ts";
import { freePath } from "../../store/paths.ts";
import { checkPaths } from "../../transfer/incoming.ts";
import { type Chosen, dropped, read } from "../../transfer/opening.ts";
import type { Editor } from "../editor/editor.ts";
import { folderOf, isSpreadsheet } from "../file-text.ts";
import type { Workbench } from "../workbench.ts";
import { offerSpreadsheet } from "./spreadsheet.ts";

export function acceptDrops(element: HTMLElement, bench: Workbench, editor: Editor) {
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;
  element.ondragover = (event) => {
    if (hasFiles(event)) event.preventDefault();
    element.classList.toggle("awaits-drop", hasFiles(event));
  };
  element.ondragleave = () => element.classList.remove("awaits-drop");
  element.ondrop = (event) => {
    element.classList.remove("awaits-drop");
    if (!hasFiles(event)) return;
    event.preventDefault();
    void addFiles(bench, editor, dropped(event.dataTransfer!));
  };
}

/** Spreadsheets go beside the rule file that is open. Anything else is opened as on the first screen. */
export async function addFiles(bench: Workbench, editor: Editor, choosing: Promise<Chosen[]>) {
  const [chosen, { store }] = [await choosing, bench.app];
  if (chosen.length === 0 || !chosen.every(([path]) => isSpreadsheet(path) && !path.includes("/"))) {
    return open(bench.app, choosing);
  }
  const files = await read(chosen);
  checkPaths([...files.keys()]);
  for (const [name, bytes] of files) {
    const wanted = folderOf(bench.home) + name;
    const old = store.bytes(wanted);
    if (old && !areSame(old, bytes)) {
      const words = h("p", {}, "The one that you have now will be gone, and the book will read the new one.");
      if ((await ask(`Replace ${wanted}?`, words, yesOrCancel("Replace"))) !== "yes") continue;
    }
    const path = old ? wanted : freePath(wanted, store.paths());
    store.write(path, bytes);
    if (old) notify(`${path} is up to date.`);
    else await offerSpreadsheet(bench, editor, path);
  }
}
