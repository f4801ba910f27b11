/** @file The results of the calls that the commands also have. Later releases may add keys. */

/** A whole number, or an exact fraction such as `"7/2"`. */
export type Exact = number | string;

/** Dice, texts, fractions and entries are strings. `null` is `none`, or a value that is not known. */
export type Value = number | boolean | string | null | Value[];

/** Lines and columns count from 1, and columns in characters. */
export interface Place {
  file: string;
  line: number;
  column: number;
}

export interface Diagnostic extends Place {
  severity: "error" | "warning";
  code: string;
  message: string;
  help: string | null;
  labels: (Place & { message: string })[];
  fix?: Place & { replacement: string; certain: boolean };
}

export interface BundledPart {
  /** What `target`, `with` or `character` takes. */
  name: string;
  label: string;
  description: string | null;
}

export interface BundledBook extends BundledPart {
  options: BundledPart[];
  examples: BundledPart[];
}

export interface Sheet {
  character: string | null;
  title: string;
  books: string[];
  level: number | null;
  values: Record<string, Value>;
  sections: Section[];
}

export interface Section {
  name: string;
  label: string;
  parts: ({ type: "values"; values: Cell[] } | { type: "table"; label: string; columns: string[]; rows: Row[] })[];
  actions: Action[];
}

export interface Row {
  item: Value;
  label: string;
  count: number;
  cells: Cell[];
  actions: Action[];
}

export interface Cell {
  label: string;
  /** What `explain` and `eval` take. */
  formula: string;
  value: Value;
  text: string;
  waits_for: string[];
  /** Its maximum. */
  of: Value;
  /** The dice that it rolls. */
  rolls: string | null;
}

export interface Action {
  name: string;
  label: string;
  description: string | null;
  pick: { name: string; label: string } | null;
  parameters: ActionParameter[];
}

export interface ActionParameter {
  name: string;
  label: string;
  type: string;
  required: boolean;
  default: Value;
  min: Value;
  max: Value;
  candidates: Value[] | null;
}

export interface ActionOutcome {
  call: string;
  label: string;
  /** Why it could not be done. */
  refusal: string | null;
  said: string[];
  throws: Rolled[];
  changes: {
    label: string;
    formula: string;
    is_set: boolean;
    old: Value;
    new: Value;
    old_text: string;
    new_text: string;
  }[];
  diagnostics: Diagnostic[];
}

/** Where a part of an explanation is written. */
export interface Written {
  file?: string | null;
  line?: number | null;
  house_rule: string | null;
}

/** A value with the formulas behind it. */
export interface Explanation extends Written {
  label: string;
  value: Value;
  formula: string | null;
  numbers: string | null;
  base: Value;
  note: string | null;
  description: string | null;
  repeated: boolean;
  has_more: boolean;
  inputs: Explanation[];
  effects: Effect[];
  /** The same in a player's words. */
  reasons?: Reason[];
}

export interface Effect extends Written {
  source: string;
  label: string;
  operation: string;
  amount: Value;
  formula: string | null;
  numbers: string | null;
  type: string | null;
  applied: boolean;
  reason: string | null;
  inputs: Explanation[];
}

export interface Reason extends Written {
  label: string;
  value: Value;
  operation: string;
  counted: boolean;
  because: string | null;
  repeated: boolean;
  has_more: boolean;
  reasons: Reason[];
}

export interface TestResult extends Place {
  title: string;
  failures: { diagnostics: Diagnostic[]; explanation: Explanation | null }[];
}

export interface Choice {
  name: string;
  label: string;
  description: string | null;
  shape: "single" | "optional" | "list";
  each_level: boolean;
  level: number | null;
  finished: boolean;
  chosen: Value[];
  budget: Value;
  spent: Value;
  left: Value;
  candidates: Candidate[];
}

export interface Candidate {
  name: string;
  label: string;
  description: string | null;
  kind: string;
  available: boolean;
  cost: Value;
  /** The line that takes it. */
  line: string;
  reasons: Refusal[];
}

/** Why something cannot be chosen. */
export interface Refusal {
  code: string;
  message: string;
  comparisons: { formula: string; has: Value; operator: string; needs: Value }[];
}

export interface DiceOdds {
  roll: string;
  mean: Exact;
  min: number;
  max: number;
  outcomes: { value: number; chance: Exact }[];
  at_least: { value: number; chance: Exact }[];
}

export interface TableOdds {
  table: string;
  label: string;
  roll: string;
  rows: { from: number; to: number; result: string; chance: Exact }[];
}

export type Odds = DiceOdds | TableOdds | { chance: Exact };

export interface Rolled {
  roll: string;
  total: number;
  working: string;
  dice: { sides: number; faces: number[]; kept: boolean; rerolled: boolean; counted: boolean }[];
}

export interface Roll {
  value: Value;
  text: string;
  steps: (Rolled & { table: string | null; label: string | null; depth: number })[];
}

export type Change = "added" | "changed" | "removed";

export type Cause = Place & { book: string };

export interface Compared {
  character: string | null;
  title: string;
  level: number | null;
  books: string[];
  legal: boolean;
}

export interface Diff {
  before: Compared;
  after: Compared;
  rules: RuleChange[];
  values: ValueChange[];
  errors: ErrorChange[];
  options: OptionChange[];
  open: ErrorChange[];
}

export interface RuleChange {
  change: Change;
  what: string;
  name: string;
  kind: string | null;
  before: string | null;
  after: string | null;
  cause: Cause;
}

export interface ValueChange {
  name: string;
  label: string;
  entry: Value;
  kind: string | null;
  section: string | null;
  before: Value;
  after: Value;
  before_text: string | null;
  after_text: string | null;
  causes: Cause[];
}

export interface ErrorChange {
  change: Change;
  error: Diagnostic;
  causes: Cause[];
}

export interface OptionChange {
  change: Change;
  choice: string;
  name: string;
  label: string;
  cost_before: Value;
  cost_after: Value;
  reasons: Refusal[];
  causes: Cause[];
}
