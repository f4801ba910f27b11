/** @file The screen of one character. */

import type { Target } from "../engine/commands.ts";
import { LiveSheet } from "../sheet/live-sheet.ts";
import { button, h } from "../shell/dom.ts";
import { type Screen, addressOf, bar } from "../shell/screen.ts";

/** The address of a character's sheet. */
export function sheetAddress({ target, character, with: houseRules }: Target): string {
  return addressOf("sheet", { target, character, with: houseRules });
}

export const sheet: Screen = (app, parameters, signal) => {
  const of = {
    target: parameters.get("target") ?? "",
    character: parameters.get("character") ?? undefined,
    with: parameters.getAll("with"),
  };
  const [live, title] = [new LiveSheet(app, of, signal), h("span")];
  live.onKept = (kept) => history.replaceState(null, "", sheetAddress({ ...of, ...kept }));
  live.onShown = (page) => (document.title = title.textContent = page.title);
  return [
    bar(
      title,
      button("Print", () => live.print()),
    ),
    live.element,
  ];
};
