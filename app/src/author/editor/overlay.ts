/** @file Decorations that the engine works out. Typing never waits for them: the old ones move with the text. */

import { type Extension, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, ViewPlugin } from "@codemirror/view";

import type { Stretch } from "../calls.ts";
import { Latest } from "../../shell/latest.ts";
import type { Editor } from "./editor.ts";

export interface Overlay {
  /** The milliseconds from a keystroke to the question. */
  pause: number;
  /** How many characters before and after those in sight are asked about. */
  margin: number;
  decorate(stretch: Stretch, signal: AbortSignal): Promise<Range<Decoration>[]>;
}

export function overlay({ bench, file }: Editor, { pause, margin, decorate }: Overlay): Extension {
  const replace = StateEffect.define<Range<Decoration>[]>();
  const field = StateField.define({
    create: () => Decoration.none,
    update(old, { effects, changes }) {
      const found = effects.find((effect) => effect.is(replace));
      return found ? Decoration.set(found.value, true) : old.map(changes);
    },
    provide: (own) => EditorView.decorations.from(own),
  });
  const plugin = ViewPlugin.define((view) => {
    let asked = { file, from: 0, to: 0 };
    const life = new AbortController();
    const latest = new Latest(async (signal) => {
      asked = { file, from: Math.max(view.viewport.from - margin, 0), to: view.viewport.to + margin };
      const decorations = await decorate(asked, signal);
      if (!signal.aborted) view.dispatch({ effects: replace.of(decorations) });
    }, life.signal);
    bench.on("files", () => latest.after(pause), life.signal);
    bench.on("subject", () => latest.after(0), life.signal);
    latest.after(0);
    return {
      update({ docChanged, viewportChanged }) {
        const isBeyond = view.viewport.from < asked.from || view.viewport.to > asked.to;
        if (docChanged || (viewportChanged && isBeyond)) latest.after(pause);
      },
      destroy: () => life.abort(),
    };
  });
  return [field, plugin];
}
