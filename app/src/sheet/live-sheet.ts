/** @file The page of `rules serve` in a frame, answered by the engine. */

import { styles } from "prepared:answers";
import source from "script:../../../src/web/live/assets/live.js";

import type { Kept, SheetTarget } from "../engine/calls.ts";
import { Failure } from "../engine/failure.ts";
import { button, fill, h, messageOf } from "../shell/dom.ts";
import { notify } from "../shell/notices.ts";
import type { App } from "../shell/screen.ts";
import { type Opening, type SheetRequest, answers, openingOf } from "./opening.ts";
import type { SheetFrame } from "./transport.ts";

const SCRIPT = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

/** For how many milliseconds at most the engine waits for an opening to be drawn. */
const LONGEST_DRAWING = 1500;

let sheetsOpened = 0;

/** A character on the build and play screens. It follows the store's files, and saves each change there. */
export class LiveSheet {
  /** Fills the room that it is given. Moving it within the document would load its page again. */
  readonly element = h("div", { className: "live-sheet" });
  /** Hears when the character has got a file, or another name. */
  onKept: (kept: Kept) => void = () => {};
  /** Hears when the page has been drawn. */
  onShown: (page: Document) => void = () => {};

  #app: App;
  #of: SheetTarget;
  #signal: AbortSignal;
  #sheet = (sheetsOpened += 1);
  #frame: SheetFrame | undefined;
  #hasFailed = false;
  /** What the page gets for its first request. */
  #opening: Opening | undefined;
  /** Whether the engine is still at opening a sheet that is in sight. */
  #isStarting = false;
  #usesOwnDice = false;

  /** Opens the sheet, until the signal aborts. An `opening` is shown at once, and taps on it wait for the engine. */
  constructor(app: App, of: SheetTarget, signal: AbortSignal, opening?: Opening) {
    this.#app = app;
    this.#of = of;
    this.#signal = signal;
    signal.addEventListener("abort", () => void app.engine.call("close", { sheet: this.#sheet }).catch(() => {}));
    app.store.listen(() => this.#hasFailed && void this.#open(), signal);
    void this.#open(opening);
  }

  /** The page in the frame, while there is one. */
  get page(): Document | undefined {
    return this.#frame?.contentDocument ?? undefined;
  }

  print() {
    this.#frame?.contentWindow?.print();
  }

  /** What a page would show first if it were opened now. */
  opening(): Promise<Opening> {
    return openingOf((route, body) => this.#call(route, body), this.#usesOwnDice);
  }

  async #open(opening?: Opening) {
    [this.#hasFailed, this.#opening, this.#isStarting] = [false, opening, opening !== undefined];
    const drawing = new EventTarget();
    try {
      // On a processor with few cores, the engine's start would slow the drawing.
      if (opening) this.#app.engine.waitFor(whenDrawn(drawing));
      const opened = this.#call("");
      const page = new DOMParser().parseFromString(opening?.shell ?? (await opened).body, "text/html");
      for (const link of page.querySelectorAll("link[rel=stylesheet]")) {
        link.replaceWith(h("style", {}, styles[link.getAttribute("href")!]));
      }
      page.querySelector("script")!.replaceWith(h("script", { src: SCRIPT, defer: true }));
      // Its links to its own parts would otherwise lead to the app.
      page.head.prepend(h("base", { href: "about:srcdoc" }));
      const frame = h("iframe", {
        title: "Character sheet",
        srcdoc: `<!doctype html>${page.documentElement.outerHTML}`,
      });
      const onShown = () => {
        this.onShown(frame.contentDocument!);
        drawing.dispatchEvent(new Event("shown"));
      };
      const carry = (route: string, body?: SheetRequest) => {
        // The first answer may be shown before the frame says that it has loaded.
        frame.contentDocument?.addEventListener("shown", onShown);
        return this.#carry(route, body);
      };
      this.#frame = Object.assign(frame, { carry });
      fill(this.element, frame);
      await opened;
    } catch (error) {
      this.#fail(error);
    }
    this.#isStarting = false;
  }

  async #carry(route: string, body?: SheetRequest) {
    const opening = this.#opening;
    this.#opening = undefined;
    this.#usesOwnDice = body?.view?.own_dice ?? this.#usesOwnDice;
    if (opening && body && answers(opening, body)) return { status: 200, body: JSON.stringify(opening.drawn) };
    const isKeptWaiting = this.#isStarting && body !== undefined;
    if (isKeptWaiting) notify("One moment: the rules are still loading.");
    try {
      return await this.#call(route, body);
    } catch (error) {
      // A change or an explanation can be done without. Work that the sheet itself needs would only be tried again.
      const isOptional = route === "explain" || body?.change;
      if (isOptional && error instanceof Failure) return { status: 503, body: error.message };
      this.#fail(error);
      return new Promise<never>(() => {});
    } finally {
      if (isKeptWaiting) notify("");
    }
  }

  async #call(route: string, body?: object) {
    const answer = await this.#app.engine.call("live", { sheet: this.#sheet, of: this.#of, route, body }, this.#signal);
    const { kept } = answer;
    if (kept && (kept.target !== this.#of.target || kept.character !== this.#of.character)) {
      this.#of = { ...kept, with: this.#of.with };
      if (!this.#signal.aborted) this.onKept(kept);
    }
    return answer;
  }

  #fail(error: unknown) {
    if (this.#signal.aborted) return;
    this.#hasFailed = true;
    this.#frame = undefined;
    const [heading, again] = [h("h2", {}, "This sheet cannot be shown"), button("Try again", () => this.#open())];
    fill(this.element, h("div", { className: "page", role: "alert" }, heading, h("pre", {}, messageOf(error)), again));
  }
}

/** Resolves at the frame after a page is shown, or else when that has taken too long. */
function whenDrawn(drawing: EventTarget) {
  return new Promise((resume) => {
    drawing.addEventListener("shown", () => requestAnimationFrame(resume), { once: true });
    setTimeout(resume, LONGEST_DRAWING);
  });
}
