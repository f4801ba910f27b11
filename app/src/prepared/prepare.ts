/** @file What the engine is asked while the app is built, so that the first screens need not wait for it. */

import type { Calls, Purpose } from "../engine/calls.ts";
import { Engine } from "../engine/engine.ts";
import type { BundledBook } from "../engine/results.ts";
import { listener } from "../engine/thread.ts";
import { type Opening, keyOf, openingOf } from "../sheet/opening.ts";
import { rehearse } from "./rehearsal.ts";

export interface Prepared {
  /** The bundled books, with what each of their options is good for. */
  books: (BundledBook & { purposes: Purpose[] })[];
  /** The style sheets of a live sheet's page, by their addresses there. */
  styles: Record<string, string>;
  /** The first page of each bundled example, by {@link keyOf} its target. */
  openings: Record<string, Opening>;
}

export async function prepare(module: Promise<WebAssembly.Module>): Promise<Prepared> {
  const newEngine = () => new Engine<Calls>(module, (hear) => ({ send: listener(hear), end() {} }));
  // One that no longer works fails the build.
  await rehearse(newEngine());
  const engine = newEngine();
  const prepared: Prepared = { books: [], styles: {}, openings: {} };
  for (const book of (await engine.call("books", {})).books) {
    const purposes = await engine.call("purposes", { names: book.options.map(({ name }) => name) });
    prepared.books.push({ ...book, purposes });
    const examples = [
      ...book.examples.map(({ name }) => ({ target: book.name, character: name })),
      ...book.options.filter((_, position) => purposes[position] === "example").map(({ name }) => ({ target: name })),
    ];
    for (const of of examples) {
      const call = (route: string, body?: object) => engine.call("live", { sheet: 0, of, route, body });
      const { shell } = (prepared.openings[keyOf(of)] = await openingOf(call, false));
      for (const [, address] of shell.matchAll(/rel="stylesheet" href="(.*?)"/g)) {
        prepared.styles[address] ??= (await call(address)).body;
      }
      await engine.call("close", { sheet: 0 });
    }
  }
  return prepared;
}
