/** @file The live sheet: turns clicks, keys and typing into requests. */

import { valueOf } from "./editors.js";
import { morphChildren } from "./morph.js";
import { element, narrowList, notify } from "./page.js";
import { explanationOf, followTheServer, send, shown } from "./session.js";

/** How many milliseconds lie between two questions whether a file has changed. */
const PAUSE = 400;

const why = /** @type {HTMLDialogElement} */ (element("why"));
const saving = /** @type {HTMLDialogElement} */ (element("saving"));
const fileName = /** @type {HTMLInputElement} */ (element("file-name"));

document.addEventListener("click", ({ target }) => {
  // The explanation is filled by its contents, so a click on nothing in it is one on its backdrop.
  if (target === why) why.close();
  const button = target instanceof Element ? target.closest("button") : null;
  if (!button || button.ariaDisabled === "true") return;
  const { pane, saveAs, cell, clear } = button.dataset;
  if (pane) showPane(pane);
  if (saveAs !== undefined) askForName(saveAs);
  if (cell || button.matches(".value")) void explain(cell ?? button.id);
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
  if (target === document.getElementById("search")) narrowList();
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

window.addEventListener("beforeunload", (event) => {
  if (shown?.unsaved) event.preventDefault();
});

/**
 * Sends what a control says in its `data-change` and `data-view`.
 * @param {HTMLElement} control
 */
async function act({ id, dataset }) {
  const [change, view] = [dataset.change, dataset.view].map((json) => json && JSON.parse(json));
  if (!change && !view) return;
  if (id === "take-draft") Object.assign(change, drafted());
  const refusal = await send({ change, view, focus: dataset.focus });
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
 * Moves through an open list with the arrow keys. Enter in its search takes the best match.
 * @param {HTMLElement} from
 * @param {string} key
 * @returns {boolean} whether the key meant something there
 */
function moveInList(from, key) {
  const search = document.getElementById("search");
  if (!(search instanceof HTMLInputElement) || !from.matches("#search, #candidates button")) return false;
  const rows = [...document.querySelectorAll("#candidates > li:not([hidden])")];
  const turn = rows.findIndex((row) => row.contains(from));
  const words = search.value.trim().toLowerCase();
  const best = rows.find((row) => row.querySelector(".name")?.textContent?.toLowerCase() === words) ?? rows[0];
  const takeOf = (/** @type {Element | undefined} */ row) => row?.querySelector("button.take");
  const next = { ArrowDown: takeOf(rows[turn + 1]), ArrowUp: takeOf(rows[turn - 1]) ?? search }[key];
  const taken = key === "Enter" && from === search && words ? takeOf(best) : undefined;
  if (next instanceof HTMLElement) next.focus();
  if (taken instanceof HTMLElement) {
    taken.click();
    search.select();
  }
  return Boolean(next ?? taken);
}

/** @param {string} cell */
async function explain(cell) {
  try {
    const template = document.createElement("template");
    template.innerHTML = await explanationOf(cell);
    if (!why.open) element("explained").replaceChildren();
    morphChildren(element("explained"), template.content);
    if (why.open) return;
    why.showModal();
    document.getElementById("roll-again")?.focus();
  } catch (error) {
    notify(error instanceof Error ? error.message : String(error), "refusal");
  }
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

/**
 * On a narrow screen, shows the choices or the sheet.
 * @param {string} pane
 */
function showPane(pane) {
  document.body.dataset.pane = pane;
  for (const tab of element("tabs").children) tab.ariaPressed = String(tab.id === `show-${pane}`);
  if (matchMedia("(max-width: 56rem)").matches) element("troubles").removeAttribute("open");
}

await send({});
showPane(shown?.view.level === null && document.getElementById("steps") ? "sheet" : "build");
for (;;) {
  await new Promise((resume) => setTimeout(resume, PAUSE));
  if (!document.hidden) await followTheServer();
}
