/** @file The tabs beside the editor. Only the pane that is in sight does any work. */

import "./panes.css";

import { fill, h } from "../../shell/dom.ts";
import { type Workbench, keyOf } from "../workbench.ts";
import { changesPane, oddsPane, testsPane } from "./computed.ts";
import { manualPane } from "./manual.ts";
import { referencePane } from "./reference.ts";
import { sheetPane } from "./sheet.ts";

export interface Pane {
  element: HTMLElement;
  /** Brings it up to date and keeps it so, until the signal says that it is out of sight. */
  run(signal: AbortSignal): void;
}

const PANES: Record<string, { label: string; make: (bench: Workbench) => Pane; hasCharacter?: true }> = {
  sheet: { label: "Sheet", make: sheetPane, hasCharacter: true },
  changes: { label: "Changes", make: changesPane, hasCharacter: true },
  tests: { label: "Tests", make: testsPane },
  odds: { label: "Odds", make: oddsPane, hasCharacter: true },
  reference: { label: "Reference", make: referencePane },
  manual: { label: "Manual", make: manualPane },
};

export function panes(bench: Workbench): HTMLElement {
  const all = Object.entries(PANES).map(([name, { label, make, hasCharacter }]) => {
    const tab = h("button", { type: "button", role: "tab", id: `tab-${name}`, onclick: () => select(name) }, label);
    const pane = make(bench);
    Object.assign(pane.element, { role: "tabpanel", ariaLabel: label, id: `pane-${name}` }).classList.add("pane");
    return { name, tab, pane, hasCharacter };
  });
  const [tabs, picker] = [h("div", { role: "tablist" }, ...all.map((it) => it.tab)), characterPicker(bench)];
  const element = h(
    "section",
    { className: "panes", ariaLabel: "Results" },
    tabs,
    picker,
    ...all.map((it) => it.pane.element),
  );

  const current = () => all.find((it) => it.name === bench.pane) ?? all[0];
  let [running, isInSight]: [AbortController | undefined, boolean] = [undefined, false];
  const run = () => {
    running?.abort();
    for (const { tab, pane } of all) {
      pane.element.hidden = tab !== current().tab;
      Object.assign(tab, { ariaSelected: String(!pane.element.hidden), tabIndex: pane.element.hidden ? -1 : 0 });
    }
    picker.hidden = !current().hasCharacter;
    if (isInSight && !bench.signal.aborted) current().pane.run((running = new AbortController()).signal);
  };
  const select = (name: string) => {
    bench.pane = name;
    run();
  };
  tabs.onkeydown = ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: all.length - 1 }[key];
    if (!step) return;
    select(all[(all.indexOf(current()) + step) % all.length].name);
    current().tab.focus();
  };
  // On a phone, the panes are out of sight while she types.
  const observer = new ResizeObserver(() => {
    if (isInSight === element.clientWidth > 0) return;
    isInSight = !isInSight;
    run();
  });
  observer.observe(element);
  bench.on("subject", run);
  bench.on("manual", () => select("manual"));
  bench.signal.addEventListener("abort", () => {
    observer.disconnect();
    running?.abort();
    bench.app.paneEngine.stop();
  });
  element.onclick = ({ target }) => {
    const { file, from, to } = (target as Element).closest<HTMLElement>("[data-file]")?.dataset ?? {};
    if (file) bench.show({ file, from: Number(from), to: Number(to) });
  };
  run();
  return element;
}

function characterPicker(bench: Workbench) {
  const select = h("select");
  const draw = () => {
    const characters = bench.unit?.characters ?? [];
    const group = (label: string, areOwn: boolean) => {
      const members = characters.filter((it) => Boolean(it.home) === areOwn);
      return members.length > 0 && h("optgroup", { label }, ...members.map((it) => new Option(it.label, keyOf(it))));
    };
    fill(select, group("Your characters", true), group("The book's examples", false));
    if (characters.length === 0) select.append(new Option("A blank character"));
    if (bench.character) select.value = keyOf(bench.character);
    select.onchange = () => bench.tryOn(characters.find((it) => keyOf(it) === select.value)!);
  };
  bench.on("unit", draw);
  bench.on("subject", draw);
  draw();
  return h("label", { className: "picker" }, "Try it on", select);
}
