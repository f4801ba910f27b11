/** @file The engine's calls for the author's screen. src/app/author/ answers them. */

import type { Target, Units } from "../engine/commands.ts";

/** A piece of a file, in the editor's positions. The name of a bundled book's file starts with `bundled:`. */
export interface Stretch {
  file: string;
  from: number;
  to: number;
}

export type Location = Stretch & { line: number };

export type Replacement = Stretch & { insert: string };

export interface Cursor {
  file: string;
  at: number;
}

/** A character on whom a book can be tried. */
export interface Candidate {
  name: string;
  label: string;
  /** The user's file that declares the character; nothing for an example of a book. */
  home: string | null;
}

/** The book or the single file that a file belongs to. */
export interface Unit {
  target: string;
  title: string | null;
  is_house_rule: boolean;
  characters: Candidate[];
}

/** A character, and the book that is tried on it. */
export interface Trying {
  of: Target;
  unit: string;
}

export interface Problem {
  severity: "error" | "warning";
  code: string;
  message: string;
  help: string | null;
  location: Location | null;
  notes: { words: string; location: Location | null }[];
  fixes: { title: string; edits: Replacement[] }[];
}

export interface Places {
  count: number;
  first: { words: string; sort: string; location: Location }[];
}

export interface Completions {
  from: number;
  options: { text: string; category: string; detail: string; description: string | null }[];
  /** Whether the list still holds after more letters. */
  can_be_narrowed: boolean;
}

export type Coloured = [from: number, to: number, colour: string];

type Whose = { whose?: Candidate & { unit: string } };

/** Markup, in which the engine has escaped all that users wrote. */
export type Markup = string & { isMarkup: true };

export interface AuthorCalls {
  "author.source": [{ file: string }, string];
  "author.tokens": [Stretch | { text: string }, Coloured[]];
  "author.names": [Stretch, Coloured[]];
  "author.hints": [Stretch & Whose, { at: number; text: string; why: string }[]];
  "author.problems": [{ file: string; shown: string }, { errors: number; warnings: number; first: Problem[] }];
  "author.completions": [Cursor & { after_sign: boolean }, Completions | null];
  "author.hover": [Cursor & Whose, { from: number; to: number; html: Markup; declared: Location | null } | null];
  "author.signature": [Cursor, { pieces: [string, string, string]; description: string | null } | null];
  "author.definition": [Cursor, Location | null];
  "author.uses": [Cursor, Places];
  "author.search": [{ query: string }, Places];
  "author.renamable": [Cursor, string];
  "author.rename": [Cursor & { name: string }, Replacement[]];
  "author.format": [{ file: string }, string];
  "author.unit": [{ file: string }, Unit];
  "author.changes": [Trying, Markup | null];
  "author.tests": [Units, Markup | null];
  "author.odds": [Trying & { formula: string }, Markup];
  "author.rolls": [Trying, [label: string, formula: string][]];
  "author.reference": [{ target: string; name: string }, string | null];
  "author.spreadsheet": [
    { file: string },
    { rows: number; headers: string[]; kind: string; fields: string[]; quoted_name: string },
  ];
  "author.move": [{ from: string; to: string }, [path: string, text: string][]];
  "author.start": [{ name: string; used?: string }, [path: string, text: string][]];
}
