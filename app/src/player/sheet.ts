/** @file The screen of one character. */

import { openings } from "prepared:answers";

import type { Target } from "../engine/commands.ts";
import { keepOpening, lastOpening } from "../prepared/last-sheet.ts";
import { LiveSheet } from "../sheet/live-sheet.ts";
import { keyOf } from "../sheet/opening.ts";
import { printOnly } from "../sheet/printing.ts";
import { button, h } from "../shell/dom.ts";
import { Latest } from "../shell/latest.ts";
import { type Screen, addressOf, bar } from "../shell/screen.ts";
import { share } from "../transfer/sharing.ts";

/** How many milliseconds a sheet is at rest before its opening is kept for the next visit. */
const REST = 1000;

/** The address of a character's sheet, or with a name that of a new character of the target. */
export function sheetAddress({ target, character, with: houseRules }: Target, name?: string): string {
  return addressOf("sheet", { target, character, with: houseRules, new: name });
}

export const sheet: Screen = async (app, parameters, signal) => {
  let of = {
    target: parameters.get("target") ?? "",
    character: parameters.get("character") ?? undefined,
    with: parameters.getAll("with"),
  };
  const name = parameters.get("new") ?? undefined;
  const opening = name === undefined ? await knownOpening(of) : undefined;
  if (signal.aborted) return [];
  const live = new LiveSheet(app, { ...of, new: name }, signal, opening);
  // A character who starts blank opens otherwise the next time.
  const isWorthKeeping = name === undefined && of.character !== undefined;
  const keeping = new Latest(async (unchanged) => {
    if (!isWorthKeeping || !app.store.bytes(of.target) || lastOpening(of)) return;
    const found = await live.opening();
    if (!unchanged.aborted && app.store.isStored) keepOpening(of, found);
  }, signal);
  app.store.listen(() => keeping.cancel(), signal);
  const title = h("span");
  live.onKept = (kept) => history.replaceState(null, "", sheetAddress((of = { ...of, ...kept })));
  live.onShown = (page) => {
    document.title = title.textContent = page.title;
    keeping.after(REST);
  };
  printOnly(() => live.page, signal);
  const buttons = [button("Share", () => share(app, title.textContent, of)), button("Print", () => print())];
  return [bar(title, ...buttons), live.element];
};

/** The first page of an example, or of the character who was last in use. Without it, a sheet only takes longer. */
async function knownOpening(of: Target) {
  return lastOpening(of) ?? (await openings[keyOf(of)]?.().catch(() => undefined))?.default;
}
