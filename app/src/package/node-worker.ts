/** @file The engine's thread in Node. */

import { parentPort } from "node:worker_threads";

import { listener } from "../engine/thread.ts";

parentPort?.on(
  "message",
  listener((message) => parentPort?.postMessage(message)),
);
