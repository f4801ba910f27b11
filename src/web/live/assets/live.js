/** @file The live sheet: turns clicks, keys and typing into requests. */

import { valueOf } from "./editors.js";
import { moveInList, narrowList } from "./list.js";
import { morphChildren } from "./morph.js";
import { element, notify, showPane } from "./page.js";
import { showScreen } from "./play.js";
import { explanationOf, followTheServer, send, shown } from "./session.js";

/** How many milliseconds lie between two questions whether a file has changed. */
const PAUSE = 400;

const why = /** @type {HTMLDialogElement} */ (element("why"));
const saving = /** @type {HTMLDialogElement} */ (element("saving"));
const fileName = /** @type {HTMLInputElement} */ (element("file-name"));

/** The controls whose change the server has not answered yet. @type {Set<HTMLElement>} */
const pending = new Set();

/** The value whose explanation was last opened. @type {{ cell: string, seed: number, revision?: number } | undefined} */
let explained;

document.addEventListener("click", ({ target, detail }) => {
  // The explanation is filled by its contents, so a click on nothing in it is one on its backdrop.
  if (target === why) why.close();
  const button = target instanceof Element ? target.closest("button") : null;
  if (!button || button.ariaDisabled === "true") return;
  // The second click of a double click is no wish, whatever has come to lie under it. Nor is one on a slow button.
  if ((detail > 1 || pending.has(button)) && !button.matches("#undo, #redo, #roll-again, #roll-anew")) return;
  const { pane, screen, saveAs, cell, clear } = button.dataset;
  if (screen) void showScreen(screen);
  if (pane) showPane(pane);
  if (saveAs !== undefined) askForName(saveAs);
  if (cell || button.matches(".value:not(.rolls)")) void explain(cell ?? button.id);
  if (clear !== undefined) {
    button.parentElement?.setAttribute("data-cleared", "");
    edit(button);
  }
  if (button.id === "cancel-saving") saving.close();
  void act(button);
});

document.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLElement)) return;
  if (target instanceof HTMLInputElement && target.matches("[data-rename]")) {
    void send({ change: { do: "rename", name: target.value } });
  } else if (target instanceof HTMLInputElement && target.id === "level") {
    const isLevel = target.value !== "" && target.checkValidity();
    void send({ change: isLevel ? { do: "set_level", level: target.valueAsNumber } : undefined }).then(
      () => isLevel || notify(`The level is a whole number from 1 to ${target.max}.`, "refusal"),
    );
  } else if (target instanceof HTMLInputElement && target.dataset.count) {
    const isCount = target.checkValidity() && target.valueAsNumber < 1 << 16;
    const change = isCount ? { ...JSON.parse(target.dataset.count), copies: target.valueAsNumber } : undefined;
    void send({ change }).then(
      () => isCount || notify("A number of copies is a whole number up to 65,535.", "refusal"),
    );
  } else if (target.dataset.view) {
    void act(target);
  } else {
    edit(target);
  }
});

document.addEventListener("input", ({ target }) => {
  if (!(target instanceof Element && target.closest("#search, #filters"))) return;
  narrowList();
  element("candidates").parentElement?.scrollTo(0, 0);
});

// A number is more often replaced than amended.
document.addEventListener("focusin", ({ target }) => {
  if (target instanceof HTMLInputElement && target.type === "number") target.select();
});

document.addEventListener("keydown", (event) => {
  const target = event.target;
  if (!(target instanceof HTMLElement) || why.open || saving.open) return;
  const shortcut = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
  const isText = target.matches("textarea, input:not([type=checkbox], [type=radio], [type=number])");
  if (shortcut === "s") {
    // Leaving a field sends what was typed in it.
    target.blur();
    target.focus();
    element("save").click();
  } else if ((shortcut === "z" || shortcut === "y") && !isText) {
    element(shortcut === "y" || event.shiftKey ? "redo" : "undo").click();
  } else if (event.key === "Delete" && target.matches("[data-input] :is(select, [type=checkbox])")) {
    target
      .closest("[data-input]")
      ?.querySelector(":scope > .reset")
      ?.dispatchEvent(new Event("click", { bubbles: true }));
  } else if (event.key === "Escape" && document.getElementById("close-overlay")) {
    element("close-overlay").click();
  } else if (!moveInList(target, event.key)) {
    return;
  }
  event.preventDefault();
});

element("save-as").addEventListener("submit", async (event) => {
  event.preventDefault();
  const refusal = await send({ change: { do: "save", name: fileName.value } });
  element("saving-error").textContent = refusal ?? "";
  notify(refusal ? "" : (element("file").textContent ?? ""), "done");
  if (!refusal) saving.close();
});

document.addEventListener("shown", () => {
  if (why.open && explained && explained.revision !== shown?.revision) void explain(explained.cell, explained.seed);
});

/**
 * Sends what a control says in its `data-change` and `data-view`.
 * @param {HTMLElement} control
 */
async function act(control) {
  const { id, dataset } = control;
  const [change, view] = [dataset.change, dataset.view].map((json) => json && JSON.parse(json));
  if (!change && !view) return;
  if (id === "take-draft") Object.assign(change, drafted());
  const through = document.getElementById("through");
  if (change?.do === "take" && through instanceof HTMLSelectElement) change.through = Number(through.value);
  if (change) pending.add(control);
  const refusal = await send({ change, view, focus: dataset.focus }).finally(() => pending.delete(control));
  if (change?.do === "save" && !refusal) notify(element("file").textContent ?? "", "done");
}

/**
 * Sends the input or the draft that a control is a part of.
 * @param {HTMLElement} control
 */
function edit(control) {
  const field = control.closest("[data-input]");
  const editor = field?.querySelector("[data-shape]");
  if (control instanceof HTMLInputElement && control.validity.badInput) {
    void send({}).then(() => notify("That is not a whole number.", "refusal"));
  } else if (control.closest("#draft, #draft-copies")) {
    void send({ view: { draft: { ...shown?.view.draft, ...drafted() } } });
  } else if (field instanceof HTMLElement && editor instanceof HTMLElement) {
    void send({ change: { do: "set", input: field.dataset.input, value: valueOf(editor) } });
  }
}

/** The pick that the form for options holds, and how many copies of it. */
function drafted() {
  const copies = document.getElementById("draft-copies");
  const isCount = copies instanceof HTMLInputElement && copies.value !== "" && copies.checkValidity();
  return { pick: valueOf(element("draft")), ...(isCount ? { copies: copies.valueAsNumber } : {}) };
}

/**
 * Opens a value's explanation, or with the seed of its roll brings the open one up to date.
 * @param {string} cell
 * @param {number} [seed]
 */
async function explain(cell, seed) {
  const [template, isOpening] = [document.createElement("template"), seed === undefined];
  explained = { cell, seed: seed ?? Math.floor(Math.random() * 2 ** 53), revision: shown?.revision };
  try {
    template.innerHTML = await explanationOf(cell, explained.seed);
  } catch (error) {
    why.close();
    return notify(error instanceof Error ? error.message : String(error), "refusal");
  }
  if (!why.open) element("explained").replaceChildren();
  morphChildren(element("explained"), template.content);
  if (why.open || !isOpening) return;
  why.showModal();
  document.getElementById("roll-again")?.focus();
}

/** @param {string} suggested */
function askForName(suggested) {
  void send({}).then(() => {
    fileName.value = element("save").dataset.saveAs ?? suggested;
    element("saving-error").textContent = "";
    saving.showModal();
    fileName.select();
  });
}

await showScreen(/^#(play|build)$/.exec(location.hash)?.[1] ?? element("live").dataset.opens ?? "build");
for (;;) {
  await new Promise((resume) => setTimeout(resume, PAUSE));
  if (!document.hidden) await followTheServer();
}
