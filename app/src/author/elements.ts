/** @file Small elements that several parts of the author's screen show. */

import { h } from "../shell/dom.ts";
import type { Markup } from "./calls.ts";

/** An element with the engine's markup inside. */
export function withMarkup(markup: Markup, className = ""): HTMLElement {
  return Object.assign(h("div", { className }), { innerHTML: markup });
}

/** A message, with what it has between backticks as code. */
export function prose(text: string): (Node | string)[] {
  return text.split(/`([^`]*)`/).map((piece, position) => (position % 2 === 1 ? h("code", {}, piece) : piece));
}

/** A button that looks like a link. */
export function textButton(label: string, onclick: () => unknown, className = ""): HTMLButtonElement {
  return h("button", { type: "button", className: `plain ${className}`, onclick: () => void onclick() }, label);
}
