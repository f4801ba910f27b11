/** @file The value of each formula, beside it. */

import type { Extension } from "@codemirror/state";
import { Decoration, WidgetType } from "@codemirror/view";

import { h } from "../../shell/dom.ts";
import type { Editor } from "./editor.ts";
import { overlay } from "./overlay.ts";

class Hint extends WidgetType {
  readonly text: string;
  readonly why: string;

  constructor(text: string, why: string) {
    super();
    [this.text, this.why] = [text, why];
  }

  override eq(other: Hint) {
    return other.text === this.text && other.why === this.why;
  }

  toDOM() {
    return h("span", { className: "hint", title: this.why, ariaHidden: "true" }, this.text);
  }

  override ignoreEvent() {
    return false;
  }
}

export function hints(editor: Editor): Extension {
  const { bench } = editor;
  return overlay(editor, {
    // Only so long that colours and completions are asked for first.
    pause: 10,
    margin: 1500,
    async decorate(stretch, signal) {
      const found = await bench.app.engine.call("author.hints", { ...stretch, whose: bench.whose }, signal);
      return found.map(({ at, text, why }) => Decoration.widget({ widget: new Hint(text, why), side: 1 }).range(at));
    },
  });
}
