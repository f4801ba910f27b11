/** @file The first page of a sheet as the engine has drawn it, which can be shown before the engine has started. */

import type { Target } from "../engine/commands.ts";
import { Failure } from "../engine/failure.ts";

/** What a page asks the route `sheet` for, as far as its opening depends on it. */
export interface SheetRequest {
  view?: { playing?: boolean; own_dice?: boolean };
  change?: object;
}

export interface Opening {
  /** The page without its contents. */
  shell: string;
  /** The answer to its first request. No engine has its revision, so the page asks again. */
  drawn: Required<Pick<SheetRequest, "view">> & { revision: 0 };
}

type Call = (route: string, body?: object) => Promise<{ status: number; body: string }>;

/** Asks a sheet for what a page asks first. That changes nothing. */
export async function openingOf(call: Call, ownDice: boolean): Promise<Opening> {
  const { body: shell } = await call("");
  const view = shell.includes('data-opens="play"') ? { playing: true, own_dice: ownDice } : undefined;
  const { status, body } = await call("sheet", { view });
  if (status !== 200) throw new Failure("refused", body);
  return { shell, drawn: { ...JSON.parse(body), revision: 0 } };
}

/** Whether an opening is the answer to a page's first request. */
export function answers({ drawn }: Opening, { view = {} }: SheetRequest): boolean {
  return drawn.view.playing === Boolean(view.playing) && drawn.view.own_dice === Boolean(view.own_dice);
}

/** What tells one sheet from another. */
export function keyOf({ target, character, with: houseRules = [] }: Target): string {
  return JSON.stringify([target, character, houseRules]);
}
