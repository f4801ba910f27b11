/** @file What a name is and what it comes to: under the pointer, or at the cursor when that is asked for. */

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { EditorView, type Tooltip, hoverTooltip, keymap, showTooltip } from "@codemirror/view";

import { h } from "../../shell/dom.ts";
import { notify } from "../../shell/notices.ts";
import { textButton, withMarkup } from "../elements.ts";
import { quietly } from "../../shell/latest.ts";
import type { Editor } from "./editor.ts";

const pin = StateEffect.define<Tooltip | null>();

/** The card that was asked for. It stays until the cursor moves. */
const pinned = StateField.define<Tooltip | null>({
  create: () => null,
  update(card, { effects, docChanged, selection }) {
    const found = effects.find((effect) => effect.is(pin));
    return found ? found.value : docChanged || selection ? null : card;
  },
  provide: (field) => showTooltip.from(field),
});

export function hover(editor: Editor): Extension {
  const close = (view: EditorView) => {
    if (!view.state.field(pinned)) return false;
    view.dispatch({ effects: pin.of(null) });
    return true;
  };
  return [
    hoverTooltip((view, at) => (view.state.field(pinned) ? null : cardAt(editor, at)), { hideOnChange: true }),
    pinned,
    keymap.of([{ key: "Escape", run: close }]),
  ];
}

/** Shows the card of the name at the cursor. */
export async function explain(editor: Editor) {
  const { view } = editor;
  const card = await cardAt(editor, view.state.selection.main.head);
  if (!card) return notify("Put the cursor on a name first.");
  view.dispatch({ effects: [pin.of(card), EditorView.announce.of(card.create(view).dom.textContent)] });
}

async function cardAt({ bench, file, view }: Editor, at: number): Promise<Tooltip | null> {
  const { doc } = view.state;
  const found = await quietly(bench.app.engine.call("author.hover", { file, at, whose: bench.whose }));
  if (!found || view.state.doc !== doc) return null;
  const { from, to, html, declared } = found;
  const create = () => {
    const dom = withMarkup(html, "name-card");
    if (declared && (declared.file !== file || declared.from !== from)) {
      const label = `Go to ${declared.file.replace("bundled:", "")}:${declared.line}`;
      const way = textButton(label, () => bench.show(declared));
      dom.append(h("p", {}, way));
    }
    return { dom };
  };
  return { pos: from, end: to, create };
}
