/** @file The npm package in Node. */

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { brotliDecompressSync } from "node:zlib";

import type { StartThread } from "../engine/thread.ts";
import { rulesOf } from "./api.ts";
import type * as InBrowser from "./browser.ts";

export { Failure } from "../engine/failure.ts";

/** Node 20 cannot give the engine new stacks, so its one stack has room for the deepest work that is allowed. */
const STACK_MEGABYTES = 512;

/** The thread keeps the process alive only while it is at a call. */
const startThread: StartThread = (hear) => {
  const options = { execArgv: [], resourceLimits: { stackSizeMb: STACK_MEGABYTES } };
  const worker = new Worker(new URL("./node-worker.js", import.meta.url), options);
  worker.on("error", ({ message }) => hear({ death: message }));
  worker.on("message", (message) => {
    worker.unref();
    hear(message);
  });
  return {
    send(message) {
      worker.ref();
      worker.postMessage(message);
    },
    end: () => void worker.terminate(),
  };
};

export const start: typeof InBrowser.start = async (location = new URL("./engine.bin", import.meta.url)) =>
  rulesOf(await WebAssembly.compile(brotliDecompressSync(await readFile(location))), startThread);
