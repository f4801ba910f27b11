/** @file Between a stored file and the editor's text, which has plain line ends and no byte-order mark. */

import type { Store } from "../store/store.ts";

const MARK = "\ufeff";

export const isBundled = (file: string) => file.startsWith("bundled:");
export const isRuleFile = (file: string) => /\.rules$/i.test(file);
export const isWorkbook = (file: string) => /\.(xlsx|ods)$/i.test(file);
export const isSpreadsheet = (file: string) => isWorkbook(file) || /\.(csv|tsv)$/i.test(file);

/** The folder of a path with its slash, or nothing at the top. */
export const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

/** A text as the editor holds it. */
export function plain(text: string): string {
  return text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

/** The editor's text of a file; nothing if the file is gone, or if writing it back would spoil it. */
export function readText(store: Store, path: string): string | undefined {
  const bytes = store.bytes(path);
  try {
    return bytes && !bytes.includes(0) ? plain(new TextDecoder("utf-8", { fatal: true }).decode(bytes)) : undefined;
  } catch {
    return undefined;
  }
}

/** Stores the editor's text with the line ends and the mark that the file had. */
export function writeText(store: Store, path: string, text: string, writer?: unknown) {
  const old = store.text(path) ?? "";
  const lines = old.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
  store.write(path, (old.startsWith(MARK) ? MARK : "") + lines, writer);
}

/** The one replacement that turns a text into another, and leaves alone what they begin and end with. */
export function difference(old: string, text: string): { from: number; to: number; insert: string } {
  const shorter = Math.min(old.length, text.length);
  let [start, end] = [0, 0];
  while (start < shorter && old[start] === text[start]) start += 1;
  while (end < shorter - start && old.at(-1 - end) === text.at(-1 - end)) end += 1;
  return { from: start, to: old.length - end, insert: text.slice(start, text.length - end) };
}
