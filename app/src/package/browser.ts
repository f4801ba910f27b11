/** @file The npm package in a page. Its types are also those for Node. */

import { fetchModule, startWebWorker } from "../engine/in-browser.ts";
import { type Rules, rulesOf } from "./api.ts";

export type { Checked, Commands, Question, Target, Units } from "../engine/commands.ts";
export { Failure } from "../engine/failure.ts";
export type * from "../engine/results.ts";
export type { Rules };

/** Starts an engine. `location` says where the package's `engine.bin` is, if a bundler has left it behind. */
export async function start(location: string | URL = new URL("./engine.bin", import.meta.url)): Promise<Rules> {
  return rulesOf(await fetchModule(location), startWebWorker);
}
