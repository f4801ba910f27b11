/** @file What can be typed at the cursor. */

import { type CompletionContext, acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";

import { quietly } from "../../shell/latest.ts";
import type { Editor } from "./editor.ts";

const LETTERS = /^[\p{L}\p{N}_]*$/u;

export function completion({ bench, file }: Editor): Extension {
  const source = async (context: CompletionContext) => {
    const isInWord = context.matchBefore(/[\p{L}\p{N}_]$/u) !== null;
    if (context.state.readOnly || !(context.explicit || isInWord || context.matchBefore(/[.:"/]$/))) return null;
    const life = new AbortController();
    context.addEventListener("abort", () => life.abort());
    const cursor = { file, at: context.pos, after_sign: !context.explicit && !isInWord };
    const found = await quietly(bench.app.engine.call("author.completions", cursor, life.signal));
    if (!found) return null;
    const options = found.options.map(({ text, category, detail, description }, position) => ({
      label: text.trimEnd(),
      apply: text,
      type: category,
      detail: detail.startsWith(`${text}: `) ? detail.slice(text.length + 2) : detail,
      info: description ?? undefined,
      sortText: String(position).padStart(7, "0"),
    }));
    return { from: found.from, options, validFor: found.can_be_narrowed ? LETTERS : undefined };
  };
  return [
    autocompletion({
      override: [source],
      activateOnTypingDelay: 0,
      icons: false,
      optionClass: ({ type }) => `as-${type}`,
    }),
    keymap.of([{ key: "Tab", run: acceptCompletion }]),
  ];
}
