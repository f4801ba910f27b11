/** @file The editor with its toolbar and its list of mistakes. It shows one file, and stores each change at once. */

import "./editor.css";

import { historyField } from "@codemirror/commands";
import { Annotation, ChangeSet, EditorState, Text, Transaction } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";

import { fill, h, messageOf } from "../../shell/dom.ts";
import { notify } from "../../shell/notices.ts";
import type { Replacement } from "../calls.ts";
import { textButton } from "../elements.ts";
import { difference, isBundled, isRuleFile, isWorkbook, plain, readText, writeText } from "../file-text.ts";
import type { Destination, Workbench } from "../workbench.ts";
import { basics, ruleEditing } from "./basics.ts";
import { colours } from "./colours.ts";
import { commandKeys, signKeys, toolbar } from "./commands.ts";
import { completion } from "./completion.ts";
import { hints } from "./hints.ts";
import { hover } from "./hover.ts";
import { Problems } from "./problems.ts";
import { signatureHelp } from "./signature.ts";

/** Marks a change that came from the store, and need not go back there. */
const fromTheStore = Annotation.define<true>();

/** The selection and the undo history of each file that has been shown. They last from one screen to the next. */
const remembered = new Map<string, { doc: string }>();

export class Editor {
  readonly element: HTMLElement;
  readonly view = new EditorView();
  readonly bench: Workbench;
  /** The file that the view holds, which is none while it is loading. */
  file = "";

  #name = h("span", { className: "file-name" });
  #note = h("p", { className: "note", role: "status" });
  readonly problems = new Problems(this);

  constructor(bench: Workbench) {
    this.bench = bench;
    const text = h("div", { className: "text" }, this.view.dom);
    const parts = [toolbar(this, this.#name), this.#note, text, signKeys(this), this.problems.start()];
    this.element = h("section", { className: "editor", ariaLabel: "Editor" }, ...parts);
    bench.app.store.listen((path, writer) => path === bench.shown && writer !== this && this.#takeUp(), bench.signal);
    bench.signal.addEventListener("abort", () => {
      this.#remember();
      this.view.destroy();
    });
    // The screen is put into the page first.
    setTimeout(() => bench.signal.aborted || void this.show({ file: bench.shown }));
  }

  async show({ file, from, to }: Destination) {
    if (file !== this.file) await this.#load(file);
    if (file !== this.file) return;
    const { doc, selection } = this.view.state;
    const [anchor, head] = [from ?? selection.main.anchor, to ?? from ?? selection.main.head].map((it) =>
      Math.min(it, doc.length),
    );
    this.view.dispatch({ selection: { anchor, head }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    // On a phone, the keyboard would cover what she wants to see.
    if (matchMedia("(pointer: fine)").matches) this.view.focus();
  }

  /** Makes edits in any of the user's files. Those of the shown file can be undone as one. */
  apply(edits: Replacement[]) {
    const others = new Set(edits.map((it) => it.file).filter((file) => file !== this.file));
    const { store } = this.bench.app;
    for (const file of others) {
      const text = Text.of((readText(store, file) ?? "").split("\n"));
      const changes = ChangeSet.of(
        edits.filter((it) => it.file === file),
        text.length,
      );
      writeText(store, file, changes.apply(text).toString());
    }
    this.view.dispatch({ changes: edits.filter((it) => it.file === this.file), userEvent: "edit" });
    if (others.size > 0) notify(`Changed ${[...others].join(", ")}.`);
  }

  async #load(file: string) {
    this.#remember();
    const { text, note } = await this.#read(file);
    if (file !== this.bench.shown || this.bench.signal.aborted) return;
    this.file = file;
    const extensions = [
      basics(file),
      isRuleFile(file) ? this.#forRules() : [],
      EditorState.readOnly.of(note !== undefined),
      EditorView.updateListener.of((update) => this.#store(update)),
    ];
    const known = note === undefined && remembered.get(file);
    this.view.setState(
      known
        ? EditorState.fromJSON(known, { extensions }, { history: historyField })
        : EditorState.create({ doc: text, extensions }),
    );
    this.#follow(text);
    this.#name.textContent = this.#name.title = file.replace("bundled:", "");
    const { home } = this.bench;
    const back = home !== file && textButton(`Back to ${home}`, () => this.bench.show({ file: home }));
    fill(this.#note, note, note && " ", note && back);
    this.problems.refresh(0);
  }

  /** A file's text, and why it cannot be changed if that is so. */
  async #read(file: string): Promise<{ text: string; note?: string }> {
    const { store, engine } = this.bench.app;
    if (isBundled(file) || (isWorkbook(file) && store.bytes(file))) {
      const note = isBundled(file)
        ? "This is the book's own text, which stays as it is. Change it with “amend” in your rules."
        : "This is the workbook's first page. Change it in your spreadsheet, and drop it here again.";
      return engine.call("author.source", { file }).then(
        (text) => ({ text: plain(text), note }),
        (error) => ({ text: "", note: messageOf(error) }),
      );
    }
    const text = readText(store, file);
    if (text !== undefined) return { text };
    if (!store.bytes(file)) return { text: "", note: `There is no file ${file}.` };
    return { text: "", note: "This file is no text in UTF-8, so it cannot be changed here." };
  }

  #forRules() {
    const parts = [colours, hints, completion, hover, signatureHelp, commandKeys];
    return [ruleEditing, parts.map((part) => part(this))];
  }

  #store({ docChanged, transactions, state }: ViewUpdate) {
    if (!docChanged || state.readOnly || transactions.every((it) => it.annotation(fromTheStore))) return;
    writeText(this.bench.app.store, this.file, state.doc.toString(), this);
  }

  /** Takes up what another tab, a sheet or a drop has done to the shown file. */
  #takeUp() {
    const text = readText(this.bench.app.store, this.file);
    if (text === undefined || this.view.state.readOnly) void this.#load(this.bench.shown);
    else this.#follow(text);
  }

  #follow(text: string) {
    const old = this.view.state.doc.toString();
    const annotations = [fromTheStore.of(true), Transaction.addToHistory.of(false)];
    if (old !== text) this.view.dispatch({ changes: difference(old, text), annotations });
  }

  #remember() {
    const { state } = this.view;
    if (this.file && !state.readOnly) remembered.set(this.file, state.toJSON({ history: historyField }));
  }
}
