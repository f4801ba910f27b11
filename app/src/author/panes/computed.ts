/** @file The panes whose markup the engine makes anew after each pause in the typing: changes, tests and odds. */

import { Failure } from "../../engine/failure.ts";
import { type Child, button, fill, h, messageOf } from "../../shell/dom.ts";
import { prose, textButton, withMarkup } from "../elements.ts";
import { Latest, quietly } from "../../shell/latest.ts";
import type { Workbench } from "../workbench.ts";
import type { Pane } from "./panes.ts";

/** Work that has begun is finished first, so none begins between two keys of a word. */
const PAUSE = 450;

const COMMON_ROLLS = ["d20", "2d6 + 3", "4d6kh3", "2d20kh1", "chance(d20 + 5 >= 15)"];

export function changesPane(bench: Workbench): Pane {
  return computed(bench, async (signal) => {
    const markup = await bench.app.paneEngine.call("author.changes", bench.trying, signal);
    const words = "This pane shows what house rules change in the book that they use. The open file is no house rule.";
    return [markup === null ? h("p", {}, words) : withMarkup(markup)];
  });
}

export function testsPane(bench: Workbench): Pane {
  return computed(bench, async (signal) => {
    const markup = await bench.app.paneEngine.call("author.tests", { paths: [bench.trying.unit] }, signal);
    if (markup !== null) return [withMarkup(markup)];
    return [
      h("p", {}, "There is no test yet. A test says what must stay true, and is checked after each change:"),
      h("pre", {}, 'test "a d20 hits 11 half the time" {\n  expect chance(d20 >= 11) == 50%\n}'),
      textButton("More about tests", () => bench.emit("manual", "language", "tests")),
    ];
  });
}

export function oddsPane(bench: Workbench): Pane {
  const { paneEngine: engine } = bench.app;
  const formula = h("input", { value: COMMON_ROLLS[1], autocomplete: "off", autocapitalize: "off", spellcheck: false });
  const odds = computed(bench, async (signal) => {
    if (formula.value.trim() === "") return [];
    return [withMarkup(await engine.call("author.odds", { ...bench.trying, formula: formula.value }, signal))];
  });
  const offers = h("select", { ariaLabel: "Rolls to choose from" });
  const offer = (rolls: [label: string, formula: string][]) => {
    const onTheSheet = h(
      "optgroup",
      { label: "On the sheet" },
      ...rolls.map(([label, text]) => new Option(`${label}: ${text}`, text)),
    );
    const common = h("optgroup", { label: "Common" }, ...COMMON_ROLLS.map((text) => new Option(text)));
    fill(offers, new Option("Choose…", ""), rolls.length > 0 && onTheSheet, common);
  };
  offer([]);
  formula.oninput = () => odds.refresh(200);
  offers.onchange = () => {
    [formula.value, offers.value] = [offers.value, ""];
    odds.refresh(0);
  };
  const label = h("label", { className: "stack" }, "Dice, a chance, or the name of a random table", formula);
  odds.element.prepend(h("div", { className: "question" }, label, offers));
  return {
    element: odds.element,
    run(signal) {
      odds.run(signal);
      void quietly(engine.call("author.rolls", bench.trying, signal)).then((rolls) => rolls && offer(rolls));
    },
  };
}

/** While there is no new result, the last one stays in sight, faded, under the reason. */
function computed(bench: Workbench, compute: (signal: AbortSignal) => Promise<Child[]>) {
  const [reason, result] = [h("div", { className: "note", role: "status" }), h("div", { className: "result" })];
  const element = h("div", { className: "computed", tabIndex: 0 }, reason, result);
  const latest = new Latest(async (signal) => {
    try {
      const children = await compute(signal);
      if (signal.aborted) return;
      fill(reason);
      fill(result, ...children);
    } catch (error) {
      if (signal.aborted) return;
      fill(reason, ...whyNot(error, () => refresh(0)));
    }
    element.ariaBusy = "false";
  });
  const refresh = (pause: number) => {
    element.ariaBusy = "true";
    latest.after(pause);
  };
  const run = (signal: AbortSignal) => {
    bench.on("files", () => refresh(PAUSE), signal);
    signal.addEventListener("abort", () => latest.cancel());
    refresh(0);
  };
  return { element, run, refresh };
}

/** Why a pane has no result. */
export function whyNot(error: unknown, tryAgain: () => unknown): Child[] {
  const mistake = error instanceof Failure && error.diagnostics.find((it) => it.severity === "error");
  if (!mistake) return [h("p", {}, messageOf(error)), button("Try again", tryAgain)];
  const isInFile = /\.\w+$/.test(mistake.file);
  const words = isInFile ? `This waits for a mistake to be mended, at ${mistake.file}:${mistake.line}.` : mistake.help;
  return [h("p", {}, h("b", {}, ...prose(mistake.message))), words && h("p", {}, ...prose(words))];
}
