/** @file Colours: at once those of the lexer, and after a pause those of what the names mean. */

import type { Extension } from "@codemirror/state";
import { Decoration } from "@codemirror/view";

import type { Editor } from "./editor.ts";
import { overlay } from "./overlay.ts";

export function colours(editor: Editor): Extension {
  const layer = (call: "author.tokens" | "author.names", pause: number) =>
    overlay(editor, {
      pause,
      margin: 10_000,
      async decorate(stretch, signal) {
        const pieces = await editor.bench.app.engine.call(call, stretch, signal);
        const mark = (colour: string) => Decoration.mark({ class: `as-${colour}`, inclusiveEnd: colour === "comment" });
        return pieces.filter(([from, to]) => from < to).map(([from, to, colour]) => mark(colour).range(from, to));
      },
    });
  return [layer("author.tokens", 0), layer("author.names", 250)];
}
