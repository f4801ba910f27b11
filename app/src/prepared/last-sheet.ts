/** @file Keeps the opening of the sheet that was last in use, until a file changes. It is no part of the user's files. */

import { engineVersion } from "prepared:answers";

import type { Target } from "../engine/commands.ts";
import { type Opening, keyOf } from "../sheet/opening.ts";

/** The name under which the browser keeps it. */
const ITEM = "last-sheet";

/** The opening of this sheet, if it is the one that is kept, and this engine has drawn it. */
export function lastOpening(of: Target): Opening | undefined {
  const kept = ifStorable((storage) => JSON.parse(storage.getItem(ITEM) ?? "null"));
  return kept?.key === engineVersion + keyOf(of) ? kept.opening : undefined;
}

export function keepOpening(of: Target, opening: Opening) {
  ifStorable((storage) => storage.setItem(ITEM, JSON.stringify({ key: engineVersion + keyOf(of), opening })));
}

export function forgetOpening() {
  ifStorable((storage) => storage.removeItem(ITEM));
}

/** Where storage is full or refused, a sheet waits for the engine. */
function ifStorable<Result>(use: (storage: Storage) => Result): Result | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
