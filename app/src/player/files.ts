/** @file The user's files on the first screen: how safe they are, and the ways in and out. */

import { button, counted, h } from "../shell/dom.ts";
import { ask, notify, showFailure, yesOrCancel } from "../shell/notices.ts";
import { type App, addressOf } from "../shell/screen.ts";
import { safetyInWords } from "../shell/storage.ts";
import { isHidden } from "../store/paths.ts";
import { downloadEverything, downloadFile } from "../transfer/download.ts";
import { takeIn } from "../transfer/incoming.ts";
import { type Chosen, choose, read } from "../transfer/opening.ts";

export async function filesSection(app: App): Promise<HTMLElement> {
  const paths = app.store.paths().filter((path) => !isHidden(path));
  const hasAny = paths.length > 0;
  return h(
    "section",
    { id: "files" },
    h("h2", {}, "Your files"),
    h("p", {}, hasAny ? await safetyInWords() : "What you make is kept in this browser, and is sent nowhere."),
    h(
      "p",
      { className: "buttons" },
      hasAny && button("Download everything", () => downloadEverything(app.store), "primary"),
      button("Open files…", () => open(app, choose("files"))),
      button("Open a folder…", () => open(app, choose("folder"))),
    ),
    hasAny &&
      h(
        "details",
        { className: "card", open: document.querySelector("#files details[open]") !== null },
        h("summary", {}, counted(paths.length, "file")),
        h("ul", {}, ...paths.map((path) => row(app, path))),
      ),
  );
}

/** Adds what the user has chosen or dropped to her files. */
export function open(app: App, choosing: Promise<Chosen[]>): Promise<void> {
  return choosing.then((chosen) => add(app, chosen)).catch(showFailure);
}

async function add(app: App, chosen: Chosen[]) {
  const files = await read(chosen);
  const paths = [...files.keys()].filter((path) => !isHidden(path));
  if (paths.length === 0) throw new Error("There is no file in that.");
  const placeOf = takeIn(app, files, chosen[0][0].split(/[./]/)[0] || "opened");
  const moved = paths.find((path) => placeOf(path) !== path);
  const where = moved ? ` So that nothing of yours changes, ${moved} is now ${placeOf(moved)}.` : "";
  notify(`Opened ${counted(paths.length, "file")}.${where}`);
}

/** Deletes a file or a folder with the logs of its characters, once the user has agreed. */
export async function deleteFiles({ engine, store }: App, path: string) {
  const under = (folder: string) => store.paths().filter((it) => `${it}/`.startsWith(`${folder}/`));
  const paths = under(path);
  const characters = (await engine.call("contents", {}))
    .filter((it) => paths.includes(it.path))
    .flatMap((it) => it.characters);
  const answer = await ask(
    `Delete ${path}?`,
    paths.length > 1 && h("p", {}, `This folder has ${counted(paths.length, "file")}.`),
    characters.length > 0 && h("p", { className: "files" }, `It holds ${characters.map((it) => it.label).join(", ")}.`),
    h("p", {}, "This cannot be undone."),
    yesOrCancel("Delete"),
  );
  if (answer !== "yes") return;
  for (const gone of [...paths, ...characters.flatMap((it) => under(it.records))]) store.write(gone, undefined);
}

function row(app: App, path: string) {
  const named = (label: string, deed: () => unknown) =>
    Object.assign(button(label, deed), { ariaLabel: `${label} ${path}` });
  return h(
    "li",
    {},
    /\.(rules|csv)$/.test(path) ? h("a", { href: addressOf("edit", { file: path }) }, path) : h("span", {}, path),
    named("Download", () => downloadFile(app.store, path)),
    named("Delete", () => deleteFiles(app, path)),
  );
}

/** Takes a link that was made by another copy of the app. */
export async function openLink() {
  const field = h("input", { required: true, autocomplete: "off" });
  const label = h("label", { className: "stack" }, "Paste the link that you were sent", field);
  if ((await ask("Open a link", label, yesOrCancel("Open"))) !== "yes") return;
  const fragment = /#link\?.*/.exec(field.value.replace(/\s/g, ""));
  if (!fragment) throw new Error("That is no link to a character or to rules. Such a link has “#link?” in it.");
  location.hash = fragment[0];
}
