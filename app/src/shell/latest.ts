/** @file Work of which only the latest counts. */

import { Failure } from "../engine/failure.ts";

/** Runs work after a pause. Asking again, or cancelling, aborts the signal of what was asked before. */
export class Latest {
  #work: (signal: AbortSignal) => Promise<unknown>;
  #controller: AbortController | undefined;
  #timer = 0;

  constructor(work: (signal: AbortSignal) => Promise<unknown>, until?: AbortSignal) {
    this.#work = work;
    until?.addEventListener("abort", () => this.cancel());
  }

  after(milliseconds: number) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    this.#timer = window.setTimeout(() => void quietly(this.#work(signal)), milliseconds);
  }

  cancel() {
    clearTimeout(this.#timer);
    this.#controller?.abort();
  }
}

/** The result of a call that nobody has asked for, or nothing if it was refused or stopped. */
export function quietly<Result>(call: Promise<Result>): Promise<Result | undefined> {
  return call.catch((error: unknown) => {
    if (error instanceof Failure && error.kind !== "died") return undefined;
    throw error;
  });
}
