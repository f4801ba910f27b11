/** @file What the editor can be told to do, by a key or by a button. */

import { insertBracket, startCompletion } from "@codemirror/autocomplete";
import { redo, toggleComment, undo } from "@codemirror/commands";
import { openSearchPanel } from "@codemirror/search";
import { type Extension, Prec } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";

import { button, h, messageOf } from "../../shell/dom.ts";
import { ask, notify, yesOrCancel } from "../../shell/notices.ts";
import { difference, isRuleFile, plain } from "../file-text.ts";
import type { Editor } from "./editor.ts";
import { explain } from "./hover.ts";
import { findName, listUses } from "./places.ts";

interface Command {
  label: string;
  /** In CodeMirror's notation. */
  key: string;
  run(editor: Editor): unknown;
  /** Whether the engine has a part in it, so that it is for rule files only. The others have CodeMirror's own keys. */
  isForRules?: true;
}

const IN_THE_TOOLBAR: Command[] = [
  { label: "Undo", key: "Mod-z", run: ({ view }) => undo(view) },
  { label: "Explain", key: "Mod-i", run: explain, isForRules: true },
  { label: "Tidy", key: "Mod-s", run: tidy, isForRules: true },
];

const IN_THE_MENU: Command[] = [
  { label: "Redo", key: "Mod-Shift-z", run: ({ view }) => redo(view) },
  { label: "Suggest what to type", key: "Ctrl-Space", run: ({ view }) => startCompletion(view) },
  { label: "Mend this line", key: "Mod-.", run: mend, isForRules: true },
  { label: "Switch lines on or off", key: "Mod-/", run: ({ view }) => toggleComment(view) },
  { label: "Find and replace", key: "Mod-f", run: ({ view }) => openSearchPanel(view) },
  { label: "Find a name in all books", key: "Mod-p", run: ({ bench }) => findName(bench), isForRules: true },
  { label: "Go to where this is declared", key: "F12", run: goToDefinition, isForRules: true },
  {
    label: "List where this is used",
    key: "Shift-F12",
    run: (it) => listUses(it.bench, cursorOf(it)),
    isForRules: true,
  },
  { label: "Rename this everywhere", key: "F2", run: rename, isForRules: true },
];

/** The signs that are far away on a phone's keyboard. */
const SIGNS = '={("[#_+-*/.';

const IS_APPLE = /Mac|iP/.test(navigator.platform);

export function commandKeys(editor: Editor): Extension {
  const own = [...IN_THE_TOOLBAR, ...IN_THE_MENU].filter((it) => it.isForRules);
  const binding = (command: Command) => ({ key: command.key, run: () => (void perform(editor, command), true) });
  const mousedown = (event: MouseEvent, view: EditorView) => {
    const at = (IS_APPLE ? event.metaKey : event.ctrlKey) ? view.posAtCoords(event) : null;
    if (at === null) return false;
    view.dispatch({ selection: { anchor: at } });
    void goToDefinition(editor);
    return true;
  };
  return [Prec.high(keymap.of(own.map(binding))), EditorView.domEventHandlers({ mousedown })];
}

export function toolbar(editor: Editor, title: HTMLElement): HTMLElement {
  const tool = (command: Command) =>
    Object.assign(
      button(command.label, () => perform(editor, command)),
      { title: keyInWords(command.key) },
    );
  const menu = async () => {
    const line = ({ label, key }: Command) =>
      h("button", { value: label, className: "command" }, label, h("kbd", {}, keyInWords(key)));
    const chosen = await ask("More", ...IN_THE_MENU.map(line), h("button", {}, "Close"));
    const command = IN_THE_MENU.find((it) => it.label === chosen);
    if (command) await perform(editor, command);
  };
  return h("div", { className: "toolbar" }, title, ...IN_THE_TOOLBAR.map(tool), button("More…", menu));
}

export function signKeys({ view }: Editor): HTMLElement {
  const key = (sign: string) => {
    const type = () => {
      if (view.state.readOnly) return;
      view.dispatch(
        insertBracket(view.state, sign) ??
          view.state.update(view.state.replaceSelection(sign), { userEvent: "input.type" }),
      );
    };
    // The editor keeps the focus, and so the keyboard stays.
    return Object.assign(button(sign, type), { tabIndex: -1, onmousedown: (event: Event) => event.preventDefault() });
  };
  return h("div", { className: "signs" }, ...[...SIGNS].map(key));
}

async function perform(editor: Editor, { run, isForRules }: Command) {
  editor.view.focus();
  if (isForRules && !isRuleFile(editor.file)) return notify("That is for rule files.");
  try {
    await run(editor);
  } catch (error) {
    notify(messageOf(error).replaceAll("`", ""));
  }
}

function keyInWords(key: string) {
  return key.replace("Mod", IS_APPLE ? "⌘" : "Ctrl").replace(/-(.)/g, (_, first) => `+${first.toUpperCase()}`);
}

function cursorOf({ file, view }: Editor) {
  return { file, at: view.state.selection.main.head };
}

function mend({ problems }: Editor) {
  if (!problems.mendAtCursor()) notify("There is no ready fix for this line.");
}

async function tidy({ bench, view, file }: Editor) {
  const { doc, readOnly } = view.state;
  if (readOnly) return;
  const [old, text] = [doc.toString(), plain(await bench.app.engine.call("author.format", { file }))];
  if (view.state.doc !== doc) return;
  if (old === text) return notify("The text is tidy, and stored.");
  const { number } = doc.lineAt(view.state.selection.main.head);
  const lineEnd = text.split("\n", number).join("\n").length;
  view.dispatch({ changes: difference(old, text), selection: { anchor: lineEnd }, userEvent: "edit" });
}

async function goToDefinition(editor: Editor) {
  const found = await editor.bench.app.engine.call("author.definition", cursorOf(editor));
  if (found) editor.bench.show(found);
  else notify("Put the cursor on a name that a book declares.");
}

async function rename(editor: Editor) {
  const { engine } = editor.bench.app;
  const old = await engine.call("author.renamable", cursorOf(editor));
  const name = h("input", {
    value: old,
    required: true,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
  });
  const answer = ask(`Rename ${old}`, h("label", { className: "stack" }, "The new name", name), yesOrCancel("Rename"));
  name.select();
  if ((await answer) !== "yes") return;
  // Nothing can be typed while the edits are worked out.
  editor.view.dom.inert = true;
  const edits = engine.call("author.rename", { ...cursorOf(editor), name: name.value.trim() });
  editor.apply(await edits.finally(() => (editor.view.dom.inert = false)));
  editor.view.focus();
}
