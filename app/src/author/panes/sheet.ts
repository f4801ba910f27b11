/** @file The live sheet of the character on whom the book is tried. */

import { LiveSheet } from "../../sheet/live-sheet.ts";
import { fill, h } from "../../shell/dom.ts";
import type { Workbench } from "../workbench.ts";
import type { Pane } from "./panes.ts";

export function sheetPane(bench: Workbench): Pane {
  const element = h("div", { className: "framed" });
  const withoutMistakes = h("style", {}, "#alerts pre { display: none; }");
  const run = (signal: AbortSignal) => {
    const live = new LiveSheet(bench.app, bench.trying.of, signal);
    // The first change of an example makes it a character of the user's.
    live.onKept = ({ target, character }) => bench.follow({ name: character, label: character, home: target });
    // The editor lists the mistakes already.
    live.onShown = (page) => page.contains(withoutMistakes) || page.head.append(withoutMistakes);
    fill(element, live.element);
    // Without its frame, a sheet no longer follows the files.
    signal.addEventListener("abort", () => live.element.remove());
  };
  return { element, run };
}
