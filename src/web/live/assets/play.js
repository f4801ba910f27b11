/** @file The play screen: its forms, its focus, and the way to it and back. */

import { argumentsOf } from "./editors.js";
import { element, isFocusOutside, showPane, writeTimes } from "./page.js";
import { send, shown } from "./session.js";

/** Under this name the browser remembers that the player throws her own dice. */
const OWN_DICE = "own-dice";

/** The id of the button that opened the tray or the drawer. */
let opener = "";

/** The tray and the drawer that were last shown. */
let last = { tray: "", drawer: "" };

/**
 * Goes to the play screen or to the builder. The address remembers which.
 * @param {string} screen
 */
export async function showScreen(screen) {
  const [playing, isFirst] = [screen === "play", shown === undefined];
  const closed = { choice: null, draft: null, tray: null, drawer: null };
  const view = { ...closed, playing, own_dice: localStorage.getItem(OWN_DICE) === "true" };
  await send({ view: isFirst && !playing ? undefined : view });
  if (!playing) showPane(isFirst && shown?.view.level === null && document.getElementById("steps") ? "sheet" : "build");
  if (isFirst) return;
  history.replaceState(null, "", `#${screen}`);
  document.getElementById(playing ? "to-build" : "to-play")?.focus();
}

document.addEventListener("click", (event) => {
  const control = event.target instanceof Element ? event.target.closest("#play :is(a, button)") : null;
  if (!control) return;
  if (!control.closest("#tray, .drawer")) opener = control.id;
  if (control instanceof HTMLAnchorElement) {
    event.preventDefault();
    goTo(element(decodeURIComponent(control.hash.slice(1))));
  } else if (control.id === "to-top") {
    goTo(element("top"));
  }
});

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement && form.matches(".asking"))) return;
  event.preventDefault();
  if (document.body.ariaBusy === "true" && form.ariaBusy === "true") return;
  const [change, own] = [JSON.parse(form.dataset.change ?? ""), form.querySelector("input#own-throw")];
  if (!(own instanceof HTMLInputElement)) change.arguments = argumentsOf(form);
  else change.shown = change.shown ? [...change.shown, own.valueAsNumber] : own.valueAsNumber;
  form.ariaBusy = "true";
  await send({ change });
  form.ariaBusy = "false";
});

document.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement && target.id === "target")) return;
  void send({ view: { target: Number.isSafeInteger(target.valueAsNumber) ? target.valueAsNumber : null } });
});

document.addEventListener("keydown", ({ key }) => {
  if (key !== "Escape" || document.querySelector("dialog[open], #close-overlay")) return;
  (document.getElementById("close-drawer") ?? document.getElementById("close-tray"))?.click();
});

document.addEventListener("shown", () => {
  writeTimes();
  const [tray, drawer] = [document.getElementById("tray"), document.querySelector(".drawer")];
  const before = last;
  last = { tray: tray?.dataset.key ?? "", drawer: drawer?.id ?? "" };
  document.body.classList.toggle("playing", shown?.view.playing);
  if (!shown?.view.playing) return;
  localStorage.setItem(OWN_DICE, String(shown.view.own_dice));
  const isNews = tray !== null && last.tray !== before.tray;
  const field = tray?.querySelector("form :is(input:not([type=radio]), select, input:checked), form input");
  if (isNews) element("spoken").textContent = field ? "" : spoken();
  if (isFocusOutside()) return;
  if (isNews && field instanceof HTMLElement) field.focus();
  else if (last.drawer && last.drawer !== before.drawer) document.getElementById("close-drawer")?.focus();
  else if (isNews && !drawer && !tray.contains(document.activeElement)) tray.focus();
  else if (tray?.querySelector("#show-odds:focus[aria-expanded=true]")) element("target").focus();
  else if (document.activeElement === document.body && (before.tray || before.drawer)) {
    (document.getElementById(opener) ?? element("open-more")).focus({ preventScroll: true });
  }
});

/**
 * Brings a part of the screen to the top, and starts the keyboard there.
 * @param {HTMLElement} part
 */
function goTo(part) {
  if (shown?.view.tray) void send({ view: { tray: null } });
  part.tabIndex = -1;
  part.focus({ preventScroll: true });
  part.scrollIntoView({ block: "start" });
  opener = part.id;
}

/** What the tray reports, as sentences for a screen reader. */
function spoken() {
  const parts = document.querySelectorAll("#tray-title, #told :is(.total, p, li):not(details *)");
  return [...parts].map((part) => part.textContent?.replace("→", "to").replace(/\.$/, "")).join(". ");
}
