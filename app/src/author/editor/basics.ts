/** @file What the editor does without asking the engine. */

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput, indentService } from "@codemirror/language";
import { lintGutter, nextDiagnostic } from "@codemirror/lint";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";

/** For any file. The Tab key is left to lead out of the editor. */
export function basics(file: string): Extension {
  return [
    lineNumbers(),
    lintGutter(),
    history(),
    highlightSpecialChars(),
    highlightActiveLine(),
    highlightSelectionMatches({ wholeWords: true }),
    search({ top: true }),
    keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap]),
    keymap.of([{ key: "F8", run: nextDiagnostic }]),
    EditorView.contentAttributes.of({ "aria-label": `The text of ${file}` }),
    // A dropped file is added to the user's files, and not pasted.
    EditorView.domEventHandlers({ drop: ({ dataTransfer }) => Boolean(dataTransfer?.files.length) }),
  ];
}

/** A line is indented as the one above it, one step more after an opening bracket, and one less at a closing one. */
const indentation = indentService.of((context, position) => {
  const line = context.lineAt(position);
  let above = context.lineAt(Math.max(line.from - 1, 0));
  if (context.simulatedBreak === position) above = context.lineAt(position, -1);
  while (above.text.trim() === "" && above.from > 0) above = context.lineAt(above.from - 1);
  const steps = Number(/[{[(]\s*$/.test(above.text)) - Number(/^\s*[}\])]/.test(context.textAfterPos(position)));
  return Math.max(above.text.search(/\S|$/) + steps * context.unit, 0);
});

export const ruleEditing: Extension = [
  EditorView.lineWrapping,
  EditorState.languageData.of(() => [
    { commentTokens: { line: "#" }, closeBrackets: { brackets: ["(", "[", "{", '"'] }, indentOnInput: /^\s*[}\])]$/ },
  ]),
  closeBrackets(),
  bracketMatching(),
  indentOnInput(),
  indentation,
];
