/** @file The page of `rules serve` in a frame, answered by the engine. */

import source from "script:../../../src/web/live/assets/live.js";

import type { Kept, SheetTarget } from "../engine/calls.ts";
import { Failure } from "../engine/failure.ts";
import { button, fill, h, messageOf } from "../shell/dom.ts";
import type { App } from "../shell/screen.ts";
import type { SheetFrame } from "./transport.ts";

const SCRIPT = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));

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

  /** Opens the sheet, until the signal aborts. */
  constructor(app: App, of: SheetTarget, signal: AbortSignal) {
    this.#app = app;
    this.#of = of;
    this.#signal = signal;
    signal.addEventListener("abort", () => void app.engine.call("close", { sheet: this.#sheet }).catch(() => {}));
    app.store.listen(() => this.#hasFailed && void this.#open(), signal);
    void this.#open();
  }

  /** The page in the frame, while there is one. */
  get page(): Document | undefined {
    return this.#frame?.contentDocument ?? undefined;
  }

  print() {
    this.#frame?.contentWindow?.print();
  }

  async #open() {
    this.#hasFailed = false;
    try {
      const page = new DOMParser().parseFromString((await this.#call("")).body, "text/html");
      for (const link of page.querySelectorAll("link[rel=stylesheet]")) {
        link.replaceWith(h("style", {}, (await this.#call(link.getAttribute("href")!)).body));
      }
      page.querySelector("script")!.replaceWith(h("script", { src: SCRIPT, defer: true }));
      // Its links to its own parts would otherwise lead to the app.
      page.head.prepend(h("base", { href: "about:srcdoc" }));
      const frame = h("iframe", {
        title: "Character sheet",
        srcdoc: `<!doctype html>${page.documentElement.outerHTML}`,
      });
      frame.onload = () => frame.contentDocument?.addEventListener("shown", () => this.onShown(frame.contentDocument!));
      this.#frame = Object.assign(frame, { carry: (route: string, body?: object) => this.#carry(route, body) });
      fill(this.element, frame);
    } catch (error) {
      this.#fail(error);
    }
  }

  async #carry(route: string, body?: object) {
    try {
      return await this.#call(route, body);
    } catch (error) {
      // A change or an explanation can be done without. Work that the sheet itself needs would only be tried again.
      const isOptional = route === "explain" || (body && "change" in body && body.change);
      if (isOptional && error instanceof Failure) return { status: 503, body: error.message };
      this.#fail(error);
      return new Promise<never>(() => {});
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
