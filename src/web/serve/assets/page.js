/** @file Shows what the server has drawn: keeps the focus, marks what changed, and narrows an open list. */

import { morphChildren } from "./morph.js";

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
 * Shows new contents.
 * @param {string} html
 * @param {"changed" | "moved" | "same"} character what has happened to the character that the sheet shows
 * @param {string} [focus] the id of the control that is to have the focus
 */
export function show(html, character, focus) {
  const [live, template] = [element("live"), document.createElement("template")];
  template.innerHTML = html;
  const [before, focused, overlay] = [valuesOfSheet(), document.activeElement, live.querySelector(".overlay")];
  const [surroundings, isFirst] = [ancestorsOf(focused), !live.hasChildNodes()];
  const turn = [...(focused?.closest(".picks")?.children ?? [])].findIndex((pick) => pick.contains(focused));
  keepOrder(overlay, template.content);
  morphChildren(live, template.content);
  if (isFirst) element("troubles").toggleAttribute("open", !matchMedia("(max-width: 56rem)").matches);
  if (character !== "same") changed = character === "changed" ? differences(before) : new Map();
  markChanges(character === "changed");
  narrowList();

  const opened = live.querySelector(".overlay");
  if (focus && document.getElementById(focus)) moveFocus(element(focus));
  else if (opened && opened !== overlay)
    moveFocus(opened.querySelector("#search, #draft :is(input, select, textarea)"));
  else if (!opened && overlay instanceof HTMLElement) moveFocus(document.getElementById(overlay.dataset.opener ?? ""));
  else if (focused !== document.activeElement && surroundings.includes(live)) regainFocus(focused, surroundings, turn);
}

/** Hides the rows of the open list that lack one of the words that are searched for. */
export function narrowList() {
  const search = document.getElementById("search");
  if (!(search instanceof HTMLInputElement)) return;
  const words = search.value.toLowerCase().split(/\s+/);
  const rows = /** @type {HTMLElement[]} */ ([...element("candidates").children]);
  const has = (/** @type {HTMLElement} */ row, /** @type {string} */ part) => {
    const text = row.querySelector(part)?.textContent?.toLowerCase() ?? "";
    return words.every((word) => text.includes(word));
  };
  // Words that some names have are looked for in the names alone.
  const part = rows.some((row) => has(row, ".name")) ? ".title" : ".about";
  for (const row of rows) row.hidden = !has(row, part);
  element("no-match").hidden = rows.some((row) => !row.hidden);
}

/**
 * Keeps the rows of an open list where they are, however the server would order them now.
 * @param {Element | null} overlay
 * @param {DocumentFragment} fresh
 */
function keepOrder(overlay, fresh) {
  const list = fresh.getElementById(overlay?.id ?? "")?.querySelector("#candidates");
  if (!list) return;
  const turns = new Map([...element("candidates").children].map((row, turn) => [row.id, turn]));
  list.append(...[...list.children].sort((one, other) => (turns.get(one.id) ?? 1e9) - (turns.get(other.id) ?? 1e9)));
}

/** @param {Element | null} control */
function moveFocus(control) {
  if (!(control instanceof HTMLElement)) return;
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
