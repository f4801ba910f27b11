/** @file What the parts of the author's screen share: the open file, its book, and the character it is tried on. */

import { type App, addressOf } from "../shell/screen.ts";
import { isHidden, nameOf } from "../store/paths.ts";
import type { Candidate, Stretch, Trying, Unit } from "./calls.ts";
import { isBundled, isRuleFile } from "./file-text.ts";
import { Latest, quietly } from "../shell/latest.ts";

/** How long after typing the book's title and its characters are looked up again. */
const UNIT_PAUSE = 900;

/** A file, perhaps with a piece of it to select. */
export type Destination = Partial<Stretch> & { file: string };

interface Events {
  /** The editor is to show this. */
  show: [Destination];
  /** The book or the character is another. */
  subject: [];
  /** The book's title or its list of characters has changed. */
  unit: [];
  /** A file has changed. */
  files: [];
  /** The manual is to show a page, from a heading on. */
  manual: [page: string, at: string];
}

export class Workbench {
  readonly app: App;
  readonly signal: AbortSignal;
  /** The file in the editor. */
  shown: string;
  /** The rule file whose book the panes are about. It stays while a spreadsheet or a bundled file is shown. */
  home: string;
  unit: Unit | undefined;
  character: Candidate | undefined;

  #pane: string | undefined;
  /** The character that was asked for, who is shown whenever the book has it. */
  #wanted: string | undefined;
  #events = new EventTarget();
  #lookUp: Latest;

  constructor(app: App, parameters: URLSearchParams, signal: AbortSignal) {
    this.app = app;
    this.signal = signal;
    this.home = parameters.get("file") ?? "";
    this.shown = parameters.get("see") ?? this.home;
    this.home = this.#homeOf(this.shown);
    this.#pane = parameters.get("pane") ?? undefined;
    this.#wanted = parameters.get("on") ?? undefined;
    this.#lookUp = new Latest((signal) => this.lookUpUnit(signal), signal);
    app.store.listen((path) => {
      if (isHidden(path)) return;
      this.#lookUp.after(UNIT_PAUSE);
      this.emit("files");
    }, signal);
  }

  on<Name extends keyof Events>(name: Name, listener: (...given: Events[Name]) => unknown, signal = this.signal) {
    this.#events.addEventListener(name, (event) => listener(...(event as CustomEvent<Events[Name]>).detail), {
      signal,
    });
  }

  emit<Name extends keyof Events>(name: Name, ...detail: Events[Name]) {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }

  /** Shows a file in the editor. The browser's Back button leads to the one before, unless this `replaces` it. */
  show(destination: Destination, { replaces = false } = {}) {
    const [isOther, home] = [destination.file !== this.shown, this.#homeOf(destination.file)];
    if (home !== this.home) this.#lookUp.after(0);
    [this.shown, this.home] = [destination.file, home];
    if (isOther) history[replaces ? "replaceState" : "pushState"](null, "", this.#address());
    this.emit("show", destination);
  }

  /** The pane beside the editor. At first that is what a house rule changes, or else the sheet. */
  get pane(): string {
    return (this.#pane ??= this.unit?.is_house_rule ? "changes" : "sheet");
  }

  set pane(name: string) {
    this.#pane = name;
    history.replaceState(null, "", this.#address());
  }

  tryOn(character: Candidate) {
    this.follow(character);
    this.emit("subject");
  }

  /** Takes note that the character has another file or name now. */
  follow(character: Candidate) {
    this.#wanted = keyOf((this.character = character));
    history.replaceState(null, "", this.#address());
  }

  get trying(): Trying {
    const [unit, { name, home } = { name: undefined, home: null }] = [this.unit?.target ?? this.home, this.character];
    return { unit, of: home ? { target: home, character: name, with: [unit] } : { target: unit, character: name } };
  }

  /** Whose numbers the editor shows. */
  get whose() {
    return this.character && { ...this.character, unit: this.trying.unit };
  }

  async lookUpUnit(signal: AbortSignal) {
    if (!this.app.store.bytes(this.home) || !isRuleFile(this.home)) return;
    const unit = await quietly(this.app.engine.call("author.unit", { file: this.home }, signal));
    if (!unit || signal.aborted || JSON.stringify(unit) === JSON.stringify(this.unit)) return;
    const [before, { characters }] = [JSON.stringify(this.trying), (this.unit = unit)];
    const own = characters.filter((it) => it.home === this.home);
    const among = own.length > 0 ? own : characters;
    this.character = among.find((it) => keyOf(it) === this.#wanted) ?? among[0];
    this.emit("unit");
    if (JSON.stringify(this.trying) !== before) this.emit("subject");
  }

  /** A rule file itself, or one that names a spreadsheet. */
  #homeOf(file: string) {
    if (isBundled(file)) return this.home;
    const { store } = this.app;
    const namesIt = (path: string) => isRuleFile(path) && store.text(path)?.includes(nameOf(file));
    return isRuleFile(file) ? file : ([this.home, ...store.paths()].find(namesIt) ?? this.home);
  }

  #address() {
    const see = this.shown === this.home ? undefined : this.shown;
    return addressOf("edit", { file: this.home, see, pane: this.#pane, on: this.#wanted });
  }
}

/** What tells a character from the others of a list. */
export function keyOf({ name, home }: Candidate): string {
  return home ? `${home}:${name}` : name;
}
