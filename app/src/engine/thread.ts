/** @file What is said to the engine's thread and back: first its module, and then one request at a time. */

import { instantiate } from "./instance.ts";

export type ToThread = WebAssembly.Module | string;

export type FromThread = { answer: string } | { death: string };

/** A running thread, seen from outside. */
export interface Thread {
  send(message: ToThread): void;
  end(): void;
}

/** Starts a thread that calls `hear` with all that it says. */
export type StartThread = (hear: (message: FromThread) => void) => Thread;

/** What the thread does with each message. */
export function listener(say: (message: FromThread) => void): (message: ToThread) => void {
  let instance: ReturnType<typeof instantiate>;
  return (message) => {
    if (typeof message !== "string") instance = instantiate(message);
    else {
      instance
        .then((call) => call(message))
        .then(
          (answer) => say({ answer }),
          (error: unknown) => say({ death: error instanceof Error ? error.message : String(error) }),
        );
    }
  };
}
