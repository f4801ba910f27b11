/** @file Shows what the server has drawn: keeps the focus, and marks what changed. */

import { keepOrder, narrowList } from "./list.js";
import { redraw } from "./morph.js";

/** How many changed values a notice names. */
const MOST_NAMED = 4;

/** The values of the sheet that the last change altered, each with what it was. @type {Map<string, string>} */
let changed = new Map();

let noticeTimer = 0;

/**
 * An element that the page always has.
 * @param {string} id
 */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Says something for a few seconds.
 * @param {string} words
 * @param {"change" | "done" | "refusal"} sort
 */
export function notify(words, sort) {
  const notice = element("notice");
  Object.assign(notice, { textContent: words, className: sort });
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => (notice.textContent = ""), sort === "refusal" ? 9000 : 4000);
}

/**
 * On a narrow screen, shows the choices or the sheet.
 * @param {string} pane
 */
export function showPane(pane) {
  document.body.dataset.pane = pane;
  for (const tab of element("tabs").children) tab.ariaPressed = String(tab.id === `show-${pane}`);
  if (matchMedia("(max-width: 56rem)").matches) element("troubles").removeAttribute("open");
}

/**
 * Shows new contents.
 * @param {string} html
 * @param {"changed" | "moved" | "same"} character what has happened to the character that the sheet shows
 * @param {string} [focus] the id of the control that is to have the focus
 */
export function show(html, character, focus) {
  const live = element("live");
  const before = character === "changed" ? valuesOfSheet() : undefined;
  const [focused, overlay] = [document.activeElement, live.querySelector(".overlay")];
  const [surroundings, isFirst] = [ancestorsOf(focused), !live.querySelector("#troubles")];
  const turn = [...(focused?.closest(".picks")?.children ?? [])].findIndex((pick) => pick.contains(focused));
  const wasOpen = live.querySelector("#guide:not(.complete)") !== null;
  redraw(live, html, (fresh) => keepOrder(overlay, fresh));
  if (isFirst) live.querySelector("#troubles")?.toggleAttribute("open", !matchMedia("(max-width: 56rem)").matches);
  // A character that has just become complete is shown what else it might have.
  if (wasOpen && live.querySelector("#guide.complete .optional")) element("troubles").setAttribute("open", "");
  if (character === "moved" || focus) notify("", "done");
  if (character !== "same") changed = before ? differences(before) : new Map();
  markChanges(character === "changed");
  narrowList();

  const opened = live.querySelector(".overlay");
  if (focus && document.getElementById(focus)) leadTo(element(focus));
  else if (opened && opened !== overlay) moveFocus(opened.querySelector(firstOfOverlay()));
  else if (!opened && overlay instanceof HTMLElement) moveFocus(document.getElementById(overlay.dataset.opener ?? ""));
  else if (focused !== document.activeElement && surroundings.includes(live) && !surroundings.some(findsItsOwnFocus)) {
    regainFocus(focused, surroundings, turn);
  }
}

/**
 * Whether the play screen says where the focus goes from this part of it.
 * @param {Element} part
 */
function findsItsOwnFocus(part) {
  return part.id === "tray" || (part.matches(".drawer, #play") && !part.isConnected);
}

/** What gets the focus in a list or a pick's options. On a phone, a search would raise the keyboard over the list. */
function firstOfOverlay() {
  const search = matchMedia("(pointer: coarse)").matches ? "#close-overlay:has(~ #search)" : "#search";
  return `${search}, #draft :is(input, select, textarea)`;
}

/**
 * Gives a control the focus, and makes it and what it belongs to catch the eye.
 * @param {HTMLElement} control
 */
function leadTo(control) {
  moveFocus(control);
  const whole = control.closest(".group") ?? control.closest(".field, .choice");
  if (!whole || control.closest(".overlay")) return;
  whole.scrollIntoView({ block: whole.clientHeight < innerHeight / 2 ? "center" : "start" });
  if (whole.clientHeight >= innerHeight / 2) control.scrollIntoView({ block: "nearest" });
  const glow = { background: "var(--notable-tint)", boxShadow: "0 0 0 0.5rem var(--notable-tint)" };
  whole.animate([glow, { ...glow, offset: 0.6 }, {}], 1800);
}

/** Whether the page is in a frame, and the user is at work beside it. The focus is then not this page's to move. */
export function isFocusOutside() {
  return frameElement !== null && frameElement.ownerDocument.activeElement !== frameElement;
}

/** @param {Element | null} control */
function moveFocus(control) {
  if (!(control instanceof HTMLElement) || isFocusOutside()) return;
  for (const around of ancestorsOf(control)) if (around instanceof HTMLDetailsElement) around.open = true;
  control.focus();
}

/**
 * Gives the focus back to a control that was moved, or else to what stands nearest to where it was.
 * @param {Element | null} lost
 * @param {Element[]} surroundings its ancestors, the nearest first
 * @param {number} turn its place among a choice's picks
 */
function regainFocus(lost, surroundings, turn) {
  const same = lost?.isConnected ? lost : document.getElementById(lost?.id ?? "");
  const controls = (/** @type {Element} */ around) => [...around.querySelectorAll("button, input, select")];
  const around = surroundings
    .map((around) => (around.isConnected ? around : document.getElementById(around.id)))
    .find((around) => around && controls(around).length > 0);
  const neighbour = around?.matches(".picks") ? around.children[Math.min(turn, around.children.length - 1)] : around;
  moveFocus(same ?? (neighbour && controls(neighbour)[0]) ?? null);
}

/** @param {Element | null} inner */
function ancestorsOf(inner) {
  const all = [];
  for (let outer = inner?.parentElement; outer; outer = outer.parentElement) all.push(outer);
  return all;
}

function valuesOfSheet() {
  return new Map([...document.querySelectorAll("#sheet .value")].map((value) => [value.id, value.textContent ?? ""]));
}

/** @param {Map<string, string>} before */
function differences(before) {
  const differing = [...valuesOfSheet()].filter(([id, text]) => before.get(id) !== text);
  return new Map(differing.map(([id]) => [id, before.get(id) ?? ""]));
}

/** @param {boolean} isNews */
function markChanges(isNews) {
  const named = [];
  for (const [id, was] of changed) {
    const value = document.getElementById(id);
    if (!value) continue;
    value.classList.add("changed");
    if (was) value.title = `Was ${was}`;
    const isTelling = [was, value.textContent ?? ""].every((text) => text && text !== "?" && text.length < 20);
    if (isTelling) named.push(`${labelOf(value)} ${was} → ${value.textContent}`);
  }
  const more = named.length > MOST_NAMED ? ` and ${named.length - MOST_NAMED} more` : "";
  if (isNews) notify(named.slice(0, MOST_NAMED).join(", ") + more, "change");
}

/** @param {HTMLElement} value */
function labelOf(value) {
  const row = value.closest("tr")?.querySelector("th")?.textContent;
  const column = value.closest("td")?.dataset.label?.toLowerCase() ?? "";
  return row ? `${row} ${column}` : value.closest("dd")?.previousElementSibling?.textContent;
}

/** Fills in each time that the page has. */
export function writeTimes() {
  for (const time of document.querySelectorAll("time")) time.textContent ||= inWords(Number(time.dataset.time));
}

/**
 * A time by the player's own clock, with its day unless that is today.
 * @param {number} milliseconds
 */
function inWords(milliseconds) {
  const time = new Date(milliseconds);
  const isToday = time.toDateString() === new Date().toDateString();
  return time.toLocaleString(undefined, { dateStyle: isToday ? undefined : "medium", timeStyle: "short" });
}
