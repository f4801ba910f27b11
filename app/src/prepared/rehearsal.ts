/** @file Plays a tiny game out of sight. A browser compiles each function at its first call, for all threads at once. */

import type { Calls } from "../engine/calls.ts";
import type { Engine } from "../engine/engine.ts";
import rules from "./rehearsal.rules";

const FILE = "rehearsal.rules";

/** Does what a player does first, on an engine that has no other use. It fails if any of that is refused. */
export async function rehearse(engine: Engine<Calls>) {
  const ask = async (route: string, body?: object) => {
    const answer = await engine.call("live", { sheet: 0, of: { target: FILE }, route, body });
    if (answer.status !== 200) throw new Error(answer.body);
    return answer.body;
  };
  const play = (change?: object, more?: object) => ask("sheet", { view: { playing: true, ...more }, change });
  engine.setFile(FILE, new TextEncoder().encode(rules));
  await ask("");
  const [, cell] = /cell&quot;:&quot;(\w+)/.exec(await play()) ?? [];
  await play({ do: "roll", cell });
  await play(undefined, { tray: { action: { name: "hurt" } } });
  await play({ do: "act", action: "hurt", arguments: { amount: "1" } });
  await ask("explain", { cell, seed: 1 });
  await ask("sheet", { change: { do: "undo" } });
  engine.stop();
}
