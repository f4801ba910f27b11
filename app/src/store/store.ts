/** @file The user's files: at hand in memory, stored in the browser as they change, and in step with other tabs. */

import { type Database, type Stored, areSame, commit, openDatabase } from "./database.ts";
import { freePath, isHidden } from "./paths.ts";

export type Contents = string | Uint8Array;

/** Hears that a file has changed. `writer` is what was given to {@link Store.write}; nothing for another tab. */
export type Listener = (path: string, writer: unknown) => void;

export class Store {
  /** Hears why the files cannot be stored, and nothing once they are stored again. */
  onTrouble: (error: unknown) => void = () => {};
  /** Hears that a file was changed in two places at once, and where this tab's version is now. */
  onClash: (path: string, copy: string) => void = () => {};

  /** Hears when this tab has stored something for the first time. */
  onFirstStored: () => unknown = () => {};

  #files = new Map<string, Uint8Array>();
  /** For each file, the stamp of the stored version that this tab's stems from. */
  #stamps = new Map<string, string>();
  #unstored = new Set<string>();
  #listeners = new Set<Listener>();
  #database: Database | undefined;
  #tabs = new BroadcastChannel("rules");
  #queue: Promise<unknown> = Promise.resolve();

  /** Reads the stored files, and follows them from then on. */
  open(): Promise<void> {
    this.#tabs.onmessage = ({ data }) => void this.#refresh(data);
    // A tab in the background may have slept through the news.
    document.addEventListener("visibilitychange", () => document.hidden || void this.#refresh());
    addEventListener("beforeunload", (event) => this.isStored || event.preventDefault());
    return this.#refresh();
  }

  /** Whether the browser has every change. */
  get isStored(): boolean {
    return this.#unstored.size === 0;
  }

  /** The paths of all files in order, also the hidden ones. */
  paths(): string[] {
    return [...this.#files.keys()].sort();
  }

  bytes(path: string): Uint8Array | undefined {
    return this.#files.get(path);
  }

  text(path: string): string | undefined {
    const bytes = this.#files.get(path);
    return bytes && new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  }

  /** Creates, replaces or, for no contents, deletes a file. Readers and listeners have it at once. */
  write(path: string, contents: Contents | undefined, writer?: unknown) {
    const bytes = typeof contents === "string" ? new TextEncoder().encode(contents) : contents;
    if (areSame(this.#files.get(path), bytes)) return;
    this.#unstored.add(path);
    this.#set(path, bytes, writer);
    void this.flush();
  }

  /** Writes a text that was made from `old`. If the file has changed since, both are kept. */
  replace(path: string, old: string | undefined, text: string | undefined, writer?: unknown) {
    if (isHidden(path) || [old, text].includes(this.text(path))) this.write(path, text, writer);
    else if (text !== undefined) this.onClash(path, this.create(path, text));
  }

  /** Writes a new file at this path or beside it, and says where. */
  create(path: string, contents: Contents, writer?: unknown): string {
    const free = freePath(path, this.#files.keys());
    this.write(free, contents, writer);
    return free;
  }

  /** Calls the listener after each change, until the signal aborts. */
  listen(listener: Listener, signal?: AbortSignal) {
    if (signal?.aborted) return;
    this.#listeners.add(listener);
    signal?.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /** Stores what is not stored yet. It never fails: {@link isStored} says whether it has worked. */
  flush(): Promise<void> {
    return this.#inTurn(async (database) => {
      if (this.isStored) return;
      const changes = [...this.#unstored].map((path) => ({
        path,
        bytes: this.bytes(path),
        base: this.#stamps.get(path),
      }));
      const outcomes = await commit(database, changes);
      outcomes.forEach(({ path, stored, isRefused, copy }, position) => {
        const latest = this.bytes(path);
        if (isRefused || latest === changes[position].bytes) this.#unstored.delete(path);
        if (!isRefused) return this.#stamp(path, stored);
        if (copy) {
          this.#take(copy.path, copy);
          this.write(copy.path, latest);
        }
        this.#take(path, stored);
        if (copy) this.onClash(path, copy.path);
      });
      this.#tabs.postMessage(outcomes.flatMap(({ path, copy }) => (copy ? [path, copy.path] : [path])));
      this.onTrouble(undefined);
      this.onFirstStored();
      this.onFirstStored = () => {};
    });
  }

  /** Takes up what is stored at these paths, or at all. */
  #refresh(paths?: string[]) {
    return this.#inTurn(async (database) => {
      const found = await (paths
        ? Promise.all(paths.map((path) => database.get("files", path)))
        : database.getAll("files"));
      const stored = new Map(found.flatMap((file) => (file ? [[file.path, file]] : [])));
      for (const path of paths ?? new Set([...this.#files.keys(), ...stored.keys()])) {
        if (!this.#unstored.has(path)) this.#take(path, stored.get(path));
      }
    });
  }

  #inTurn(work: (database: Database) => Promise<void>): Promise<void> {
    const done = this.#queue
      .then(async () => work((this.#database ??= await openDatabase())))
      .catch((error: unknown) => {
        // The browser may have closed the database, so the next attempt opens it anew.
        this.#database?.close();
        this.#database = undefined;
        this.onTrouble(error);
      });
    return (this.#queue = done);
  }

  #take(path: string, stored: Stored | undefined) {
    this.#stamp(path, stored);
    if (!areSame(this.bytes(path), stored?.bytes)) this.#set(path, stored?.bytes, undefined);
  }

  #stamp(path: string, stored: Stored | undefined) {
    if (stored) this.#stamps.set(path, stored.stamp);
    else this.#stamps.delete(path);
  }

  #set(path: string, bytes: Uint8Array | undefined, writer: unknown) {
    if (bytes) this.#files.set(path, bytes);
    else this.#files.delete(path);
    for (const listener of this.#listeners) listener(path, writer);
  }
}
