/** @file The screen of one character. */

import type { Target } from "../engine/commands.ts";
import { LiveSheet } from "../sheet/live-sheet.ts";
import { printOnly } from "../sheet/printing.ts";
import { button, h } from "../shell/dom.ts";
import { type Screen, addressOf, bar } from "../shell/screen.ts";
import { share } from "../transfer/sharing.ts";

/** The address of a character's sheet, or with a name that of a new character of the target. */
export function sheetAddress({ target, character, with: houseRules }: Target, name?: string): string {
  return addressOf("sheet", { target, character, with: houseRules, new: name });
}

export const sheet: Screen = (app, parameters, signal) => {
  let of = {
    target: parameters.get("target") ?? "",
    character: parameters.get("character") ?? undefined,
    with: parameters.getAll("with"),
  };
  const live = new LiveSheet(app, { ...of, new: parameters.get("new") ?? undefined }, signal);
  const title = h("span");
  live.onKept = (kept) => history.replaceState(null, "", sheetAddress((of = { ...of, ...kept })));
  live.onShown = (page) => (document.title = title.textContent = page.title);
  printOnly(() => live.page, signal);
  const buttons = [button("Share", () => share(app, title.textContent, of)), button("Print", () => print())];
  return [bar(title, ...buttons), live.element];
};
