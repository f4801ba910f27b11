/** @file Gives the user's files to her own disk, byte for byte. */

import { zipSync } from "fflate";

import { h } from "../shell/dom.ts";
import { nameOf } from "../store/paths.ts";
import type { Store } from "../store/store.ts";

/** How long the browser is given to begin a download. */
const MILLISECONDS_TO_BEGIN = 60_000;

export function downloadFile(store: Store, path: string) {
  offer(nameOf(path), store.bytes(path)!);
}

/** Downloads these files as `NAME.zip`, with their folders. */
export function downloadArchive(store: Store, paths: string[], name: string) {
  offer(`${name}.zip`, zipSync(Object.fromEntries(paths.map((path) => [path, store.bytes(path)!]))));
}

/** Downloads every file, with the logs of play, under today's date. */
export function downloadEverything(store: Store) {
  downloadArchive(store, store.paths(), `rules-${new Date().toLocaleDateString("sv")}`);
}

function offer(name: string, bytes: Uint8Array) {
  const href = URL.createObjectURL(new Blob([bytes as BlobPart], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), MILLISECONDS_TO_BEGIN);
}
