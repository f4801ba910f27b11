/** @file Files that come from outside: what they may be, and where they go so that nothing is overwritten. */

import { books } from "prepared:answers";

import type { App } from "../shell/screen.ts";
import { areSame } from "../store/database.ts";
import { freePath, isHidden, isTaken } from "../store/paths.ts";
import type { Store } from "../store/store.ts";

/** Contents by their paths. */
export type Files = Map<string, Uint8Array>;

export const MEGABYTE = 1 << 20;

const MOST_FILES = 5000;
const MOST_FILE_BYTES = 16 * MEGABYTE;
const MOST_BYTES = 64 * MEGABYTE;

/** Counts files before they are read, and refuses the one that is too much. */
export function allowance(): (path: string, size: number) => void {
  let [count, bytes] = [0, 0];
  return (path, size) => {
    [count, bytes] = [count + 1, bytes + size];
    if (size > MOST_FILE_BYTES) throw new Error(`${path} is past the limit of 16 MB for a file.`);
    if (bytes > MOST_BYTES) throw new Error("These files are past the limit of 64 MB at a time.");
    if (count > MOST_FILES) throw new Error("These are past the limit of 5,000 files at a time.");
  };
}

/** Whether a file is the user's own work or a log of play, and not what her system or her tools have left. */
export function isWanted(path: string): boolean {
  return !isHidden(path.replace(/^\.state\//, "")) && !path.startsWith("__MACOSX/");
}

/** Refuses paths that would not stay inside one folder on a disk, or that are in each other's way. */
export function checkPaths(paths: string[]) {
  const all = new Set(paths);
  for (const path of paths) {
    const parts = path.split("/");
    const isOdd = (part: string) => ["", ".", ".."].includes(part) || /[\\:\p{Cc}\p{Bidi_Control}]/u.test(part);
    const isUnderFile = () => parts.some((_, end) => all.has(parts.slice(0, end).join("/")));
    if (path.length > 500 || parts.some(isOdd) || isUnderFile()) {
      throw new Error(`${JSON.stringify(path.slice(0, 80))} cannot be the name of a file.`);
    }
  }
}

/**
 * Adds files, and gives the function from the path that a file or a folder came with to the one that it has now. No
 * file or folder of the user's changes. Files that name each other stay together, if need be in a new folder.
 */
export function takeIn({ store }: App, files: Files, folder: string): (path: string) => string {
  checkPaths([...files.keys()]);
  const bundled = books.map(({ name }) => name);
  const placeOf = placing(store, files, folder, bundled);
  for (const [path, bytes] of files) {
    if (!store.bytes(placeOf(path)) && isWanted(placeOf(path))) store.write(placeOf(path), bytes);
  }
  return placeOf;
}

function placing(store: Store, files: Files, folder: string, bundled: string[]): (path: string) => string {
  const own = store.paths().filter((path) => !isHidden(path));
  const paths = [...files.keys()].filter((path) => !isHidden(path));
  const isAt = (place: string, path: string) => areSame(store.bytes(place), files.get(path));
  const [tops, taken] = [[...new Set(own.map(topOf))], [...bundled, "book.rules"]];
  // A new file in one of her folders would join the book there, and a book.rules at the top would take in every file.
  const clashing = paths.filter((path) => !isAt(path, path) && isTaken(topOf(path), [...tops, ...taken]));
  const texts = paths
    .filter((path) => path.endsWith(".rules"))
    .map((path) => new TextDecoder().decode(files.get(path)));
  const standsAlone = (path: string) =>
    path === topOf(path) && path !== "book.rules" && !texts.some((text) => text.includes(path));
  if (clashing.every(standsAlone)) {
    const moved = new Map<string, string>();
    for (const path of clashing) {
      const free = () => freePath(path, [...tops, ...taken, ...paths, ...moved.values()]);
      moved.set(path, tops.find((top) => isAt(top, path)) ?? free());
    }
    return (path) => moved.get(path) ?? path;
  }
  const earlier = tops.find((top) => paths.every((path) => isAt(`${top}/${path}`, path)));
  const place = earlier ?? freePath(folder.replace(/[^\p{L}\p{N}_-]+/gu, "_"), [...tops, ...taken]);
  return (path) => (paths.some((it) => `${it}/`.startsWith(`${path}/`)) || isHidden(path) ? `${place}/${path}` : path);
}

function topOf(path: string) {
  return path.split("/")[0];
}
