/** @file Reads the forms of the game master's screen. */

import { argumentsOf } from "./editors.js";
import { element } from "./page.js";

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement && target.matches("[data-halve]"))) return;
  target.ariaPressed = String(target.ariaPressed !== "true");
  showAmounts();
});

// A number is more often replaced than amended.
document.addEventListener("focusin", ({ target }) => {
  if (target instanceof HTMLInputElement && target.type === "number") target.select();
});

document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement && target.closest("#form"))) return;
  if (target.id !== "narrow") return showAmounts();
  for (const state of element("states").querySelectorAll("button")) {
    state.hidden = !state.textContent?.toLowerCase().includes(target.value.trim().toLowerCase());
  }
});

/**
 * The deed that a filled form means.
 * @param {HTMLFormElement} form
 * @returns {object}
 */
export function deedOf(form) {
  const { deed, change } = form.dataset;
  if (deed) return { ...JSON.parse(deed), count: form.querySelector("input")?.valueAsNumber };
  const name = element("targets").dataset.amount ?? "";
  const changeFor = (/** @type {HTMLElement} */ target) => {
    const own = target.querySelector("input");
    const amount = own?.value || own?.placeholder;
    return { ...JSON.parse(change ?? ""), arguments: { ...argumentsOf(form), ...(amount && { [name]: amount }) } };
  };
  return { do: "change", each: Object.fromEntries(targets().map((it) => [it.dataset.id, changeFor(it)])) };
}

/** Shows what each character gets unless its own amount is typed: the common one, or half of that. */
function showAmounts() {
  const common = document.getElementById(`argument-${document.getElementById("targets")?.dataset.amount}`);
  if (!(common instanceof HTMLInputElement)) return;
  for (const target of targets()) {
    const [own, divisor] = [target.querySelector("input"), target.querySelector("[aria-pressed=true]") ? 2 : 1];
    if (own) own.placeholder = common.value && String(Math.floor(common.valueAsNumber / divisor));
  }
}

function targets() {
  return [...element("targets").querySelectorAll("li")];
}
