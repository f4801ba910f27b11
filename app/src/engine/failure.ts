/** @file What a call of the engine fails with. */

import type { Diagnostic } from "./results.ts";

/** Why a call has no result: it was `refused` for its arguments or files, it was `stopped`, or the engine `died`. */
export class Failure extends Error {
  readonly kind: "refused" | "stopped" | "died";
  readonly diagnostics: Diagnostic[];

  constructor(kind: Failure["kind"], message: string, diagnostics: Diagnostic[] = []) {
    super(message);
    this.kind = kind;
    this.diagnostics = diagnostics;
  }
}
