/** @file The calls that answer as the commands of the same names do with `--format json`. See src/app/commands.rs. */

import type * as Result from "./results.ts";

/** Which character a call is about. */
export interface Target {
  /** A file, a book's folder, or the name of a bundled book. */
  target: string;
  /** Which character, where there are several; a book's examples count too. */
  character?: string;
  /** House rules to load on top. */
  with?: string[];
  /** More lines for the character, such as `flat_footed = true`. */
  set?: string[];
  /** The character as it was at this level. */
  at_level?: number;
}

/** Files, folders or bundled books, with house rules on top of each. */
export interface Units {
  paths: string[];
  with?: string[];
}

/** A formula about a character. Plain dice need no target. */
export type Question = Partial<Target> & { formula: string };

/** A result, with what is wrong with the files and the character. */
export type Checked<Keys = unknown> = Keys & { diagnostics: Result.Diagnostic[] };

/** For each call, its arguments and its result. */
export interface Commands {
  books: [object, { books: Result.BundledBook[] }];
  check: [Units, Checked];
  test: [Units, Checked<{ passed: number; failed: number; tests: Result.TestResult[] }>];
  sheet: [Target, Checked<Result.Sheet>];
  eval: [Question, Checked<{ value: Result.Value }>];
  explain: [Question & { depth?: number }, Checked<Result.Explanation>];
  options: [
    Target & { choice?: string },
    Checked<{ character: string | null; level: number | null; choices: Result.Choice[] }>,
  ];
  odds: [Question, Checked<Result.Odds>];
  roll: [Question & { seed?: number; times?: number }, Checked<{ seed: number; rolls: Result.Roll[] }>];
  /** What `do` lists when it is given no action. */
  actions: [Target, Checked<{ actions: Result.Action[] }>];
  /** Does actions such as `hurt(12)`, all or none, and saves the character. `throws` are the totals of your own dice. */
  do: [
    Target & { actions: string[]; seed?: number; throws?: number[]; dry_run?: boolean },
    Checked<{ seed: number | null; outcomes: Result.ActionOutcome[]; saved: boolean }>,
  ];
  diff: [{ before: Target; after: Target }, Checked<Result.Diff>];
}
