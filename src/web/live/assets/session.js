/** @file Talks to the server, one request after the other. */

import { withFirstRows } from "./list.js";
import { element, notify, show, showPane } from "./page.js";
import { carry } from "./transport.js";

/**
 * @typedef {{ pick: unknown, replaces?: unknown, from_list?: boolean }} Draft
 * @typedef {{ level?: number | null, choice?: string | null, draft?: Draft | null, led_to?: unknown }} Place
 * @typedef {{ playing?: boolean, own_dice?: boolean, tray?: unknown, drawer?: unknown, target?: number | null }} InPlay
 * @typedef {Place & InPlay} View
 * @typedef {{ do: string, [detail: string]: unknown }} Change
 * @typedef {{ focus: string | null, notice: string | null }} Afterwards
 * @typedef {{ revision: number, view: View, title: string, unsaved: boolean, html: string } & Afterwards} Drawn
 * @typedef {{ view?: View, change?: Change, focus?: string }} Deed
 */

/** What the page shows. @type {Drawn | undefined} */
export let shown;

/** What the server last answered; it is not shown if another answer is about to follow. @type {Drawn | undefined} */
let latest;

/** @type {Promise<unknown>} */
let queue = Promise.resolve();
let waiting = 0;

/**
 * Changes the view, the character or both, and shows the result.
 * @param {Deed} deed
 * @returns {Promise<string | undefined>} why it was refused, if it was
 */
export function send({ view, change, focus }) {
  waiting += 1;
  document.body.ariaBusy = "true";
  const done = queue.then(async () => {
    let refusal;
    try {
      latest = await draw({ view: latest ? { ...latest.view, ...view } : view, change });
    } catch (error) {
      refusal = error instanceof Error ? error.message : String(error);
      // The controls go back to what the character has.
      const unchanged = (/** @type {View | undefined} */ view) => draw({ view });
      latest = await unchanged(latest?.view)
        .catch(() => unchanged({ level: latest?.view.level, playing: latest?.view.playing }))
        .catch(() => latest);
    }
    waiting -= 1;
    if (latest && waiting === 0) await showTopFirst(latest, latest.focus ?? focus);
    if (latest?.notice) notify(latest.notice, "done");
    if (refusal) notify(refusal, "refusal");
    if (waiting === 0) document.body.ariaBusy = "false";
    return refusal;
  });
  queue = done.catch(() => undefined);
  return done;
}

/**
 * The markup that explains a value of the sheet.
 * @param {string} cell
 * @param {number} seed the same one rolls the same dice
 */
export async function explanationOf(cell, seed) {
  await queue;
  return (await ask("explain", { level: latest?.view.level, cell, seed, unrolled: latest?.view.playing })).text();
}

/** Draws the page again if a file, or another page, has changed the character. */
export async function followTheServer() {
  const revision = await ask("revision")
    .then((answer) => answer.json())
    .catch(() => latest?.revision);
  if (waiting === 0 && revision !== latest?.revision) await send({});
}

/**
 * What is out of sight follows a frame later: a long list's rows, and the cards of a page that has just opened.
 * @param {Drawn} drawn
 * @param {string | undefined} focus
 */
async function showTopFirst(drawn, focus) {
  const html = document.hidden ? undefined : withFirstRows(drawn.html);
  if (html) {
    showLatest({ ...drawn, html }, focus);
    await nextFrame();
  }
  if (!shown) {
    document.body.classList.add("opening");
    void nextFrame().then(() => document.body.classList.remove("opening"));
  }
  showLatest(drawn, focus);
}

function nextFrame() {
  return new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));
}

/**
 * @param {Drawn} drawn
 * @param {string | undefined} focus
 */
function showLatest(drawn, focus) {
  const isChanged = shown !== undefined && shown.revision !== drawn.revision;
  const isMoved = shown?.view.level !== drawn.view.level;
  shown = drawn;
  if (drawn.focus) showPane("build");
  document.title = `${drawn.unsaved ? "• " : ""}${drawn.title}`;
  show(drawn.html, isChanged ? "changed" : isMoved ? "moved" : "same", focus);
  document.dispatchEvent(new Event("shown"));
  if (drawn.view.playing) return;
  if (isMoved && !focus) element("builder").scrollTop = 0;
  if (isMoved) {
    // Now stays in view by itself, and has the highest levels beside it.
    const level = document.querySelector(
      drawn.view.level ? "#steps label:has(:checked)" : "#steps label:nth-last-child(2)",
    );
    level?.scrollIntoView({ block: "nearest", inline: "center" });
  }
}

/**
 * @param {{ view?: View, change?: Change }} request
 * @returns {Promise<Drawn>}
 */
async function draw(request) {
  return (await ask("sheet", request)).json();
}

/**
 * @param {string} route
 * @param {object} [request]
 */
async function ask(route, request) {
  const answer = await carry(route, request).catch(() => undefined);
  element("offline").hidden = answer !== undefined;
  if (!answer) throw new Error("The server does not answer, so nothing has changed.");
  if (!answer.ok) throw new Error(await answer.text());
  return answer;
}
