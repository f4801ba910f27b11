/** @file Calls the engine in its thread, one call after the other, and starts it again whenever it ends. */

import { fromUint8Array } from "js-base64";

import { Failure } from "./failure.ts";
import type { FromThread, StartThread, Thread } from "./thread.ts";

export { Failure };

/** A change that the engine has made to a file. `null` stands for a file that is not there. */
export interface Write {
  path: string;
  old: string | null;
  new: string | null;
}

/** For each call, its arguments and its result. */
type Signatures<Calls> = Record<keyof Calls, [unknown, unknown]>;

export class Engine<Calls extends Signatures<Calls>> {
  /** Hears of the files that a call has written, before its caller has the result. */
  onWrite: (write: Write) => void = () => {};
  /** Hears when the engine begins and ends a call. */
  onBusy: (isBusy: boolean) => void = () => {};

  #module: Promise<WebAssembly.Module>;
  #start: StartThread;
  #thread: Thread | undefined;
  #files = new Map<string, Uint8Array>();
  /** The files of which the thread has not heard yet. */
  #unsent = new Set<string>();
  #queue: Promise<unknown> = Promise.resolve();
  #settle: ((outcome: string | Failure) => void) | undefined;

  constructor(module: Promise<WebAssembly.Module>, start: StartThread) {
    this.#module = module;
    this.#start = start;
  }

  /** Adds, replaces or removes a file, for every call that has not begun. */
  setFile(path: string, bytes: Uint8Array | undefined) {
    this.#keep(path, bytes);
    this.#unsent.add(path);
  }

  /** A file as the engine has it. */
  file(path: string): Uint8Array | undefined {
    return this.#files.get(path);
  }

  /** Makes a call after all earlier ones, unless the signal has aborted by then. It fails with a {@link Failure}. */
  call<Name extends keyof Calls>(name: Name, given: Calls[Name][0], signal?: AbortSignal): Promise<Calls[Name][1]> {
    const result = this.#queue.then(async () => {
      const module = await this.#module;
      if (signal?.aborted) throw new Failure("stopped", "The work was stopped.");
      this.onBusy(true);
      try {
        const thread = this.#thread ?? this.#begin(module);
        while (this.#unsent.size > 0) await this.#exchange(thread, "files", { files: this.#takeUnsent() });
        return await this.#exchange(thread, name, given);
      } finally {
        this.onBusy(false);
      }
    });
    this.#queue = result.catch(() => undefined);
    return result;
  }

  /** Has later calls wait for something. */
  waitFor(event: Promise<unknown>) {
    this.#queue = Promise.allSettled([this.#queue, event]);
  }

  /** Resolves once the calls that have been made so far are over. */
  async idle() {
    await this.#queue;
  }

  /** Ends the thread and the call that it is at. The next call starts another, with the same files. */
  stop() {
    this.#end(new Failure("stopped", "The work was stopped. Nothing is lost."));
  }

  #begin(module: WebAssembly.Module) {
    const thread = this.#start((message: FromThread) => {
      if (thread !== this.#thread) return;
      if ("answer" in message) this.#settle?.(message.answer);
      else
        this.#end(
          new Failure("died", `The engine met a fault and has started again. Nothing is lost. (${message.death})`),
        );
    });
    thread.send(module);
    this.#unsent = new Set(this.#files.keys());
    return (this.#thread = thread);
  }

  #end(failure: Failure) {
    this.#thread?.end();
    this.#thread = undefined;
    this.#settle?.(failure);
  }

  async #exchange(thread: Thread, call: keyof Calls | "files", given: unknown) {
    const [seed] = crypto.getRandomValues(new Uint32Array(1));
    const outcome = await new Promise<string | Failure>((settle) => {
      this.#settle = settle;
      thread.send(JSON.stringify({ call, arguments: given, now: Date.now(), seed }));
    });
    if (outcome instanceof Failure) throw outcome;
    const { writes, result, failure } = JSON.parse(outcome);
    for (const write of writes as Write[]) {
      if (!this.#unsent.has(write.path)) this.#keep(write.path, write.new === null ? undefined : encode(write.new));
      this.onWrite(write);
    }
    if (failure) throw new Failure("refused", failure.message, failure.diagnostics);
    return result;
  }

  #takeUnsent() {
    const files = [...this.#unsent].map((path) => {
      const bytes = this.#files.get(path);
      return [path, bytes ? fromUint8Array(bytes) : null];
    });
    this.#unsent.clear();
    return Object.fromEntries(files);
  }

  #keep(path: string, bytes: Uint8Array | undefined) {
    if (bytes) this.#files.set(path, bytes);
    else this.#files.delete(path);
  }
}

function encode(text: string) {
  return new TextEncoder().encode(text);
}
