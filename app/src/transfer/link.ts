/** @file A character or a book with its files, packed for the fragment of an address. Every release opens this form. */

import { fromUint8Array, toUint8Array } from "js-base64";

import type { Target } from "../engine/commands.ts";
import { isHidden } from "../store/paths.ts";
import { type Files, MEGABYTE, checkPaths } from "./incoming.ts";

/** What a link carries. Without a `character`, it is about a book. */
export interface Parcel {
  of: Target;
  files: Files;
}

const MOST_UNPACKED_BYTES = 4 * MEGABYTE;
const MOST_FILES = 1000;

/** Firefox opens no address beyond a megabyte. */
const MOST_LETTERS = 1_000_000;

/** How many packed bytes are unpacked at a time. Each may become a thousand. */
const PIECE = 1024;

const TOO_LARGE = "This is too much for a link, which holds at most 4 MB in 1,000 files.";
const DAMAGED = "This link is not whole. Some programs cut long links short: ask for the downloaded file instead.";

/** JSON, compressed as zlib, in the Base64 of addresses. A file is its text, or `{ base64 }` if it is no text. */
export async function pack({ of, files }: Parcel): Promise<string> {
  const contents = Object.fromEntries([...files].map(([path, bytes]) => [path, textOrBase64(bytes)]));
  const json = new Blob([JSON.stringify({ format: 1, ...of, files: contents })]);
  const tooLarge = new Error(`${TOO_LARGE} Download it, and send the file.`);
  if (json.size > MOST_UNPACKED_BYTES || files.size > MOST_FILES) throw tooLarge;
  const packed = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const letters = fromUint8Array(new Uint8Array(packed), true);
  if (letters.length > MOST_LETTERS) throw tooLarge;
  return letters;
}

/** What a link carries. It fails in a player's words. */
export async function unpack(letters: string): Promise<Parcel> {
  const json = await inflate(letters).catch((cause) => {
    throw cause instanceof RangeError ? cause : new Error(DAMAGED, { cause });
  });
  const { format, target, character, with: houseRules = [], files } = json ?? {};
  if (format > 1) throw new Error("This link was made by a later version of the app.");
  const names = [target, character ?? "", ...(Array.isArray(houseRules) ? houseRules : [undefined])];
  if (!names.every((name) => typeof name === "string") || !(files instanceof Object)) throw new Error(DAMAGED);
  const paths = Object.keys(files);
  if (paths.length > MOST_FILES) throw new RangeError(TOO_LARGE);
  checkPaths(paths);
  if (paths.some(isHidden)) throw new Error("This link holds a hidden file, which no link may.");
  return { of: { target, character, with: houseRules }, files: new Map(paths.map((it) => [it, bytesOf(files[it])])) };
}

async function inflate(letters: string) {
  const packed = toUint8Array(letters) as Uint8Array<ArrayBuffer>;
  let [start, size] = [0, 0];
  const pieces = new ReadableStream<BufferSource>({
    pull: (stream) => (start < packed.length ? stream.enqueue(packed.slice(start, (start += PIECE))) : stream.close()),
  });
  const [reader, parts] = [pieces.pipeThrough(new DecompressionStream("deflate")).getReader(), [] as BlobPart[]];
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    size += part.value.length;
    if (size > MOST_UNPACKED_BYTES) throw new RangeError(TOO_LARGE);
    parts.push(part.value);
  }
  return JSON.parse(await new Blob(parts).text());
}

function textOrBase64(bytes: Uint8Array) {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return { base64: fromUint8Array(bytes) };
  }
}

function bytesOf(contents: string | { base64: string }) {
  try {
    return typeof contents === "string" ? new TextEncoder().encode(contents) : toUint8Array(contents.base64);
  } catch (cause) {
    throw new Error(DAMAGED, { cause });
  }
}
