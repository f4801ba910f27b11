/** @file Reads the files, folders and zip archives that the user chooses or drops. */

import { unzipSync } from "fflate";

import { h } from "../shell/dom.ts";
import { type Files, allowance, isWanted } from "./incoming.ts";

/** A file that has not been read yet, with its path. */
export type Chosen = [path: string, file: File];

/** Lets the user choose files, or a folder. It does not end if she chooses nothing. */
export function choose(what: "files" | "folder"): Promise<Chosen[]> {
  const input = h("input", { type: "file", multiple: true, webkitdirectory: what === "folder", hidden: true });
  document.body.append(input);
  input.click();
  return new Promise((resolve) => {
    input.oncancel = () => input.remove();
    input.onchange = () => {
      input.remove();
      resolve([...(input.files ?? [])].map((file) => [file.webkitRelativePath || file.name, file]));
    };
  });
}

/** The files of a drop, with those in its folders. It must be called while the event is handled. */
export async function dropped({ items }: DataTransfer): Promise<Chosen[]> {
  const all = [...items].map(async (item): Promise<Chosen[]> => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry) : file ? [[file.name, file]] : [];
  });
  return (await Promise.all(all)).flat();
}

/** The contents of these files. A zip archive stands for what is in it. */
export async function read(chosen: Chosen[]): Promise<Files> {
  const [files, count]: [Files, ReturnType<typeof allowance>] = [new Map(), allowance()];
  for (const [path, file] of chosen.filter(([path]) => isWanted(path))) {
    const isArchive = /^[^/]*\.zip$/i.test(path);
    if (!isArchive) count(path, file.size);
    const bytes = new Uint8Array(await file.arrayBuffer());
    for (const [inner, contents] of isArchive ? unzip(path, bytes, count) : [[path, bytes] as const]) {
      if (files.has(inner)) throw new Error(`There are two files called ${inner}. Open one after the other.`);
      files.set(inner, contents);
    }
  }
  return files;
}

function unzip(name: string, bytes: Uint8Array, count: ReturnType<typeof allowance>) {
  const filter = (file: { name: string; size: number; originalSize: number }) => {
    const path = slashed(file.name);
    if (path.endsWith("/") || !isWanted(path)) return false;
    count(path, Math.max(file.size, file.originalSize));
    return true;
  };
  try {
    return Object.entries(unzipSync(bytes, { filter })).map(([path, contents]) => [slashed(path), contents] as const);
  } catch (cause) {
    throw cause instanceof Error && "code" in cause ? new Error(`${name} is no whole zip archive.`, { cause }) : cause;
  }
}

function slashed(path: string) {
  return path.replaceAll("\\", "/").replace(/^\.\//, "");
}

async function filesUnder(entry: FileSystemEntry): Promise<Chosen[]> {
  const path = entry.fullPath.slice(1);
  if (!isWanted(path)) return [];
  if (entry.isFile) return [[path, await new Promise((yes, no) => (entry as FileSystemFileEntry).file(yes, no))]];
  const [reader, found]: [FileSystemDirectoryReader, Chosen[]] = [
    (entry as FileSystemDirectoryEntry).createReader(),
    [],
  ];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((yes, no) => reader.readEntries(yes, no));
    if (batch.length === 0) return found;
    for (const inner of batch) found.push(...(await filesUnder(inner)));
  }
}
