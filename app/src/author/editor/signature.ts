/** @file What a function, an entry or an action takes, above its arguments while they are typed. */

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { type Tooltip, ViewPlugin, showTooltip } from "@codemirror/view";

import { h } from "../../shell/dom.ts";
import { prose } from "../elements.ts";
import { Latest } from "../../shell/latest.ts";
import type { Editor } from "./editor.ts";

const replace = StateEffect.define<Tooltip | null>();

const shown = StateField.define<Tooltip | null>({
  create: () => null,
  update(tooltip, { effects, changes }) {
    const found = effects.find((effect) => effect.is(replace));
    if (found) return found.value;
    return tooltip && !changes.empty ? { ...tooltip, pos: changes.mapPos(tooltip.pos) } : tooltip;
  },
  provide: (field) => showTooltip.from(field),
});

export function signatureHelp({ bench, file }: Editor): Extension {
  const plugin = ViewPlugin.define((view) => {
    const latest = new Latest(async (signal) => {
      const at = view.state.selection.main.head;
      const found = view.hasFocus ? await bench.app.engine.call("author.signature", { file, at }, signal) : null;
      if (signal.aborted) return;
      const tooltip = found && { pos: at, above: true, create: () => ({ dom: card(found.pieces, found.description) }) };
      view.dispatch({ effects: replace.of(tooltip) });
    });
    return {
      update({ state, docChanged, selectionSet, focusChanged }) {
        const { head } = state.selection.main;
        const hasOpened = docChanged && /[(,] ?$/.test(state.sliceDoc(Math.max(head - 2, 0), head));
        if (hasOpened || (state.field(shown) && (docChanged || selectionSet || focusChanged))) latest.after(0);
      },
      destroy: () => latest.cancel(),
    };
  });
  return [shown, plugin];
}

function card([before, active, after]: string[], description: string | null) {
  const signature = h("pre", {}, before, h("b", {}, active), after);
  return h(
    "div",
    { className: "name-card signature-card" },
    signature,
    description && h("p", {}, ...prose(description)),
  );
}
