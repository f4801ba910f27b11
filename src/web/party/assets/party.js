/** @file The game master's screen: follows the party, and turns clicks into deeds for those who are chosen. */

import { deedOf } from "./forms.js";
import { morphChildren } from "./morph.js";
import { element, notify, writeTimes } from "./page.js";
import { carry, follow } from "./transport.js";

const dialog = /** @type {HTMLDialogElement} */ (element("form"));

/** Whether a deed is on its way. A second click then does nothing. */
let isBusy = false;

document.addEventListener("click", ({ target, detail }) => {
  // The dialog is filled by its contents, so a click on nothing in it is one on its backdrop.
  if (target === dialog) dialog.close();
  if (!(target instanceof Element)) return;
  const button = target.closest("button");
  if (!button && !target.closest("a, label")) target.closest(".character")?.querySelector("input")?.click();
  if (!button) return;
  const { choose, form, deed, then } = button.dataset;
  if (button.id === "close-form") dialog.close();
  if (button.id === "close-outcome") element("outcome").replaceChildren();
  if (button.id === "show-log") button.ariaExpanded = String(document.body.classList.toggle("with-log"));
  if (choose !== undefined) chooseAllOrNone(choose.split(" "));
  if (form) void open({ ...JSON.parse(form), ...(button.dataset.for && { of: chosen() }) });
  if (deed && detail < 2) void carryOut(JSON.parse(deed), then && JSON.parse(then));
});

document.addEventListener("change", showTheChosen);

document.addEventListener("submit", (event) => {
  event.preventDefault();
  if (event.target instanceof HTMLFormElement) void carryOut(deedOf(event.target));
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || dialog.open) return;
  if (element("outcome").hasChildNodes()) element("outcome").replaceChildren();
  else chooseAllOrNone(chosen());
});

function checkboxes() {
  return /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(".choose input")]);
}

/** The ids of those who are chosen. */
function chosen() {
  return checkboxes().flatMap((box) => (box.checked ? [box.value] : []));
}

/**
 * Chooses these and no others, or none if just they are chosen already.
 * @param {string[]} ids
 */
function chooseAllOrNone(ids) {
  const areChosen = chosen().join() === ids.join();
  for (const box of checkboxes()) box.checked = !areChosen && ids.includes(box.value);
  showTheChosen();
}

/** Offers what can be done to those who are chosen. */
function showTheChosen() {
  const ids = chosen();
  for (const button of element("deeds").querySelectorAll("button")) {
    button.hidden = !ids.some((id) => button.dataset.for?.includes(id));
  }
  const words = ids.length > 0 ? `${ids.length} chosen` : "Choose who takes damage, heals or rests.";
  if (element("count").textContent !== words) element("count").textContent = words;
  element("choose-all").textContent = ids.length > 0 && ids.length === checkboxes().length ? "None" : "All";
}

/** @param {object} form */
async function open(form) {
  const answer = await post("form", form);
  if (!answer) return;
  const focused = document.activeElement?.id ?? "";
  dialog.innerHTML = await answer.text();
  if (!dialog.open) dialog.showModal();
  const isTouched = matchMedia("(pointer: coarse)").matches;
  const first = dialog.querySelector(`.asking :is(input, select, button)${isTouched ? "" : ", #narrow"}`);
  const same = dialog.contains(document.getElementById(focused)) ? element(focused) : null;
  /** @type {HTMLElement} */ (same ?? first ?? element("close-form")).focus();
}

/**
 * @param {object} deed
 * @param {object | ""} [then] the form that is open afterwards
 */
async function carryOut(deed, then) {
  if (isBusy) return;
  document.body.ariaBusy = String((isBusy = true));
  /** @type {{ html: string | null, moved_to: string | null } | undefined} */
  const afterwards = await (await post("deed", deed))?.json();
  if (afterwards?.moved_to) history.replaceState(null, "", afterwards.moved_to);
  if (afterwards) element("outcome").innerHTML = afterwards.html ?? "";
  if (afterwards && then) await open(then);
  else if (afterwards) dialog.close();
  document.body.ariaBusy = String((isBusy = false));
}

/**
 * The answer to a request, unless that is refused.
 * @param {string} route
 * @param {object} request
 */
async function post(route, request) {
  const answer = await carry(route, request);
  if (answer.ok) return answer;
  const refusal = await answer.text();
  dialog.querySelector("#refusal")?.remove();
  const line = Object.assign(document.createElement("p"), { id: "refusal", role: "alert", textContent: refusal });
  if (dialog.open) dialog.firstElementChild?.append(line);
  else notify(refusal, "refusal");
  return undefined;
}

await follow("party", (/** @type {{ mark: string, html: string }} */ { html }) => {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  const amounts = () => [...document.querySelectorAll(".gauge")].map((it) => /** @type {const} */ ([it, it.textContent]));
  const [before, focused] = [new Map(amounts()), document.activeElement];
  // The script shows and hides these, and a button that is hidden for a moment loses the focus.
  for (const button of template.content.querySelectorAll("#deeds button")) {
    button.toggleAttribute("hidden", document.getElementById(button.id)?.hasAttribute("hidden") ?? true);
  }
  morphChildren(element("screen"), template.content);
  element("show-log").ariaExpanded = String(document.body.classList.contains("with-log"));
  writeTimes();
  showTheChosen();
  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus();
  for (const [gauge, amount] of amounts()) {
    const glow = { background: "var(--notable-tint)", boxShadow: "0 0 0 0.3rem var(--notable-tint)" };
    if (before.has(gauge) && before.get(gauge) !== amount) gauge.animate([glow, { ...glow, offset: 0.6 }, {}], 1800);
  }
});
