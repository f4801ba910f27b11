/** @file Every call of the engine, with its arguments and its result. `Engine::dispatch` in src/app/mod.rs answers them. */

import type { AuthorCalls } from "../author/calls.ts";
import type { Commands, Target } from "./commands.ts";
import type { BundledPart } from "./results.ts";

export interface Calls extends Commands, AuthorCalls {
  /** A route of a live sheet, which is opened if it is not open. */
  live: [
    { sheet: number; of: SheetTarget; route: string; body?: object },
    { status: number; body: string; kept: Kept | null },
  ];
  close: [{ sheet: number }, null];
  /** What the user's rule files declare. */
  contents: [object, Contents[]];
  /** What each of these options of bundled books is good for. */
  purposes: [{ names: string[] }, Purpose[]];
  /** The user's files that a target loads. */
  needs: [Target, string[]];
}

export type Purpose = "rule" | "sheet" | "example" | "part";

/** What a live sheet shows. With `new`, that is a blank character of the target, which gets this name. */
export type SheetTarget = Target & { new?: string };

export interface Contents {
  path: string;
  /** The first file of the book that it belongs to, or the file itself. */
  unit: string;
  book: BundledPart | null;
  /** Each with the folder of its log. */
  characters: (BundledPart & { records: string })[];
}

/** The file and the name of a character that has been saved. */
export interface Kept {
  target: string;
  character: string;
}
