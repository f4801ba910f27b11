/** @file The book's mistakes: underlined in the text, and listed under it with the ways to mend them. */

import { currentCompletions } from "@codemirror/autocomplete";
import { setDiagnostics } from "@codemirror/lint";
import type { EditorView } from "@codemirror/view";

import { counted, fill, h } from "../../shell/dom.ts";
import type { Location, Problem } from "../calls.ts";
import { prose, textButton } from "../elements.ts";
import { isRuleFile } from "../file-text.ts";
import { Latest } from "../../shell/latest.ts";
import type { Editor } from "./editor.ts";

const PAUSE = 350;

export class Problems {
  #editor: Editor;
  #summary = h("span", { role: "status" }, "Checking…");
  #list = h("ul");
  #element = h("details", { className: "problems", open: true }, h("summary", {}, this.#summary), this.#list);
  #latest = new Latest((signal) => this.#check(signal));
  /** The mistakes of the files as they are now; none while the check is behind them. */
  #current: Problem[] = [];

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  /** Follows the files from now on, and gives the list's element. */
  start(): HTMLElement {
    const { bench } = this.#editor;
    bench.on("files", () => this.refresh(PAUSE));
    bench.signal.addEventListener("abort", () => this.#latest.cancel());
    return this.#element;
  }

  refresh(pause: number) {
    this.#current = [];
    this.#element.ariaBusy = "true";
    this.#latest.after(pause);
  }

  /** Makes the first fix of the mistake on the cursor's line, and says whether there is one. */
  mendAtCursor(): boolean {
    const { view, file } = this.#editor;
    const line = view.state.doc.lineAt(view.state.selection.main.head);
    const isHere = ({ location: at }: Problem) => at?.file === file && at.from <= line.to && line.from <= at.to;
    const [fix] = this.#current.filter(isHere).flatMap((it) => it.fixes);
    if (fix) this.#editor.apply(fix.edits);
    return fix !== undefined;
  }

  async #check(signal: AbortSignal): Promise<void> {
    const { bench, view, file } = this.#editor;
    this.#element.hidden = !isRuleFile(bench.home) || !bench.app.store.bytes(bench.home);
    if (this.#element.hidden || !file) return;
    // A name that is being chosen is no mistake yet.
    if (currentCompletions(view.state).length > 0) return this.#latest.after(PAUSE);
    const { errors, warnings, first } = await bench.app.engine.call(
      "author.problems",
      { file: bench.home, shown: file },
      signal,
    );
    if (signal.aborted) return;
    this.#current = first;
    const counts = [errors > 0 && counted(errors, "mistake"), warnings > 0 && counted(warnings, "warning")];
    const rest = errors + warnings > first.length ? `; the first ${first.length} are listed` : "";
    this.#summary.textContent = (counts.filter(Boolean).join(", ") || "No mistakes") + rest;
    this.#summary.className = errors > 0 ? "bad" : warnings > 0 ? "notable" : "good";
    this.#element.ariaBusy = "false";
    const hadCursorInSight = isCursorInSight(view);
    fill(this.#list, ...first.map((problem) => h("li", {}, this.#card(problem, true))));
    const within = (position: number) => Math.min(position, view.state.doc.length);
    const underlined = first.flatMap((problem) => {
      const { location: at, severity, message } = problem;
      if (at?.file !== file) return [];
      return {
        from: within(at.from),
        to: within(at.to),
        severity,
        message,
        renderMessage: () => this.#card(problem, false),
      };
    });
    // A list that has grown must not hide the line that is being typed.
    view.dispatch(setDiagnostics(view.state, underlined), { scrollIntoView: hadCursorInSight });
  }

  #card(problem: Problem, hasPlace: boolean) {
    const { bench, view } = this.#editor;
    const place = (at: Location | null) => {
      const label = at?.file === this.#editor.file ? "line " : `${at?.file.replace("bundled:", "")}:`;
      return at && textButton(label + at.line, () => bench.show(at), "place");
    };
    const fixes = problem.fixes.map(({ title, edits }) => {
      const onclick = () => {
        // Its places are those of the text that was checked.
        if (this.#current.includes(problem)) this.#editor.apply(edits);
        view.focus();
      };
      return h("button", { type: "button", onclick }, h("span", {}, ...prose(title)));
    });
    return h(
      "div",
      { className: `problem ${problem.severity}` },
      h("p", {}, h("b", {}, ...prose(problem.message)), " ", hasPlace && place(problem.location)),
      ...problem.notes.map((note) => h("p", { className: "faint" }, ...prose(note.words), " ", place(note.location))),
      problem.help && h("p", {}, ...prose(problem.help)),
      h(
        "p",
        { className: "buttons" },
        ...fixes,
        textButton("More about this", () => bench.emit("manual", "codes", problem.code)),
      ),
    );
  }
}

function isCursorInSight(view: EditorView) {
  const [cursor, box] = [view.coordsAtPos(view.state.selection.main.head), view.scrollDOM.getBoundingClientRect()];
  return view.hasFocus && cursor !== null && box.top <= cursor.bottom && cursor.top <= box.bottom;
}
