/** @file The browser's database of the user's files. Its name and its records stay as they are in every release. */

import { type DBSchema, type IDBPDatabase, openDB } from "idb";

import { freePath, isHidden } from "./paths.ts";

/** A file as it is stored. Each write gives it a new stamp. */
export interface Stored {
  path: string;
  bytes: Uint8Array;
  stamp: string;
}

interface Schema extends DBSchema {
  files: { key: string; value: Stored };
}

export type Database = IDBPDatabase<Schema>;

/** New contents for a file, or none, made from the version with the stamp `base`. */
export interface Change {
  path: string;
  bytes: Uint8Array | undefined;
  base: string | undefined;
}

/** What is stored at a change's path after it. If that is another tab's work, `copy` has this tab's. */
export interface Outcome {
  path: string;
  stored: Stored | undefined;
  isRefused: boolean;
  copy?: Stored;
}

export function openDatabase(): Promise<Database> {
  return openDB<Schema>("rules", 1, {
    upgrade: (database) => database.createObjectStore("files", { keyPath: "path" }),
  });
}

/** Makes all the changes or none. None replaces a version of which it did not know. */
export async function commit(database: Database, changes: Change[]): Promise<Outcome[]> {
  const { store, done } = database.transaction("files", "readwrite");
  const put = async (path: string, bytes: Uint8Array) => {
    const stored = { path, bytes, stamp: crypto.getRandomValues(new Uint32Array(2)).join("-") };
    await store.put(stored);
    return stored;
  };
  const make = async ({ path, bytes, base }: Change): Promise<Outcome> => {
    const found = await store.get(path);
    if (found && found.stamp !== base && !isHidden(path) && !areSame(found.bytes, bytes)) {
      const taken = [...(await store.getAllKeys()), ...changes.map((change) => change.path)];
      return { path, stored: found, isRefused: true, copy: bytes && (await put(freePath(path, taken), bytes)) };
    }
    if (!bytes) await store.delete(path);
    return { path, stored: bytes && (await put(path, bytes)), isRefused: false };
  };
  const makeAll = async () => {
    const outcomes = [];
    for (const change of changes) outcomes.push(await make(change));
    return outcomes;
  };
  return (await Promise.all([makeAll(), done]))[0];
}

/** Whether two files have the same contents, or are both not there. */
export function areSame(one: Uint8Array | undefined, other: Uint8Array | undefined): boolean {
  if (!one || !other) return one === other;
  return one.length === other.length && one.every((byte, position) => byte === other[position]);
}
