/** @file What a screen is, what it is given, and how one leads to another. */

import type { Calls } from "../engine/calls.ts";
import type { Engine } from "../engine/engine.ts";
import type { Store } from "../store/store.ts";
import { type Child, h } from "./dom.ts";

/** What lasts as long as the page. The engines always have the store's files. */
export interface App {
  engine: Engine<Calls>;
  /** A second one for the panes beside the editor, whose long work would keep the editor's questions waiting. */
  paneEngine: Engine<Calls>;
  store: Store;
}

/** Makes what fills the window for an address. The signal aborts when the user has gone on. */
export type Screen = (app: App, parameters: URLSearchParams, signal: AbortSignal) => Promise<Node[]> | Node[];

export type Parameters = Record<string, string | string[] | undefined>;

/** The address of a screen, such as `#sheet?target=gamma`. */
export function addressOf(screen: string, parameters: Parameters = {}): string {
  const pairs = Object.entries(parameters).flatMap(([name, values]) => [values ?? []].flat().map((it) => [name, it]));
  return `#${screen}${pairs.length > 0 ? `?${new URLSearchParams(pairs)}` : ""}`;
}

/** The line at the top of a screen: the way back to the first one, a title, and buttons. */
export function bar(title: Child, ...buttons: Child[]): HTMLElement {
  const home = h("a", { href: "#", className: "home" }, "‹ Home");
  return h("header", { className: "bar" }, home, h("h1", {}, title), ...buttons);
}
