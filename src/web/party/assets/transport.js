/** @file Carries a request to a party's server. What is posted is sent until it is answered, and counts once. */

import { element } from "./page.js";

/** After how many milliseconds an answer is given up on. The server holds a question for news back for 10 seconds. */
const PATIENCE = 15_000;

/** How many milliseconds lie between two tries. */
const PAUSE = 700;

/** What this browser calls itself, so that it can undo its own changes and no others. */
const device = localStorage.getItem("device") ?? randomName();
localStorage.setItem("device", device);

/**
 * The answer of a route, which is named from the page's own address. Unless something is posted, it fails if there is
 * none.
 * @param {string} route
 * @param {object} [request] what is posted
 * @returns {Promise<Response>}
 */
export async function carry(route, request) {
  if (!request) return tryOnce(route, {});
  const headers = { "content-type": "application/json", "idempotency-key": randomName() };
  for (;;) {
    const answer = await tryOnce(route, { method: "POST", headers, body: JSON.stringify(request) }).catch(() => {});
    element("offline").hidden = answer !== undefined;
    if (answer && answer.status !== 429) return answer;
    await pause();
  }
}

/**
 * Passes on each answer of a route that waits for news, for as long as the page is open. A page that is out of sight
 * asks for none, and catches up when it is back.
 * @template {{ mark: string }} News
 * @param {string} route
 * @param {(news: News) => unknown} take
 */
export async function follow(route, take) {
  const [offline, hiding] = [element("offline"), () => once("visibilitychange")];
  const whenOffline = [...offline.childNodes];
  let [mark, stop] = ["", new AbortController()];
  document.addEventListener("visibilitychange", () => stop.abort());
  for (;;) {
    while (document.hidden) await hiding();
    stop = new AbortController();
    const answer = await tryOnce(`${route}?after=${mark}`, {}, stop).catch(() => {});
    if (!answer && stop.signal.reason !== "late" && stop.signal.aborted) continue;
    const isRefused = answer !== undefined && !answer.ok && answer.status !== 429;
    offline.replaceChildren(...(isRefused ? [await answer.text()] : whenOffline));
    offline.classList.toggle("refused", isRefused);
    offline.hidden = answer !== undefined && !isRefused;
    /** @type {News | undefined} */
    const news = answer?.ok ? await answer.json() : undefined;
    if (news && news.mark !== mark) await take(({ mark } = news));
    // A mark that the server cannot have is answered at once, so the page soon knows that it is back.
    if (!news) await pause().then(() => (mark = mark.replace(/^~?/, "~")));
  }
}

/**
 * An answer that has wholly arrived.
 * @param {string} route
 * @param {{ method?: string, headers?: Record<string, string>, body?: string }} options
 */
async function tryOnce(route, options, stop = new AbortController()) {
  const timer = setTimeout(() => stop.abort("late"), PATIENCE);
  try {
    const headers = { ...options.headers, "rules-device": device };
    const answer = await fetch(route, { ...options, headers, signal: stop.signal });
    return new Response(await answer.text(), { status: answer.status });
  } finally {
    clearTimeout(timer);
  }
}

function randomName() {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((number) => number.toString(36)).join("-");
}

function pause() {
  return new Promise((resume) => setTimeout(resume, PAUSE));
}

/** @param {string} event */
function once(event) {
  return new Promise((resume) => document.addEventListener(event, resume, { once: true }));
}
