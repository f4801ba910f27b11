/** @file What the npm package offers, in Node and in a page alike. */

import type { Commands } from "../engine/commands.ts";
import { Engine } from "../engine/engine.ts";
import type { StartThread } from "../engine/thread.ts";

/** The engine, in a thread of its own, with the bundled books and the files that it is given. */
export interface Rules {
  /** Answers as the command of this name does with `--format json`, or fails with a `Failure`. Calls take turns. */
  call<Name extends keyof Commands>(name: Name, given: Commands[Name][0]): Promise<Commands[Name][1]>;
  /** Adds or replaces a file for every call that has not begun. Paths are relative, as in `party/ann.rules`. */
  writeFile(path: string, contents: string | Uint8Array): void;
  /** A file's text, which the call `do` may have changed. */
  readFile(path: string): string | undefined;
  removeFile(path: string): void;
  /** Ends the thread, and the call that it is at. The next call starts another, with the same files. */
  stop(): void;
}

/** @internal */
export function rulesOf(module: WebAssembly.Module, start: StartThread): Rules {
  const engine = new Engine<Commands>(Promise.resolve(module), start);
  const tidy = (path: string) => path.replace(/^(\.\/)+/, "");
  return {
    call: (name, given) => engine.call(name, given),
    writeFile: (path, contents) =>
      engine.setFile(tidy(path), typeof contents === "string" ? new TextEncoder().encode(contents) : contents),
    readFile(path) {
      const bytes = engine.file(tidy(path));
      return bytes && new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
    },
    removeFile: (path) => engine.setFile(tidy(path), undefined),
    stop: () => engine.stop(),
  };
}
