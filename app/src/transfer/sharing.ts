/** @file Hands a character or a book to somebody else, with the files that it needs. */

import type { Target } from "../engine/commands.ts";
import { button, h } from "../shell/dom.ts";
import { ask } from "../shell/notices.ts";
import { type App, addressOf } from "../shell/screen.ts";
import { nameOf } from "../store/paths.ts";
import { downloadArchive, downloadFile } from "./download.ts";
import { pack } from "./link.ts";

/** Some chat programs take no longer message. */
const LETTERS_OF_A_LONG_LINK = 2000;

/** Downloads a target's one file, or an archive if it needs several. */
export async function downloadWithNeeds({ engine, store }: App, of: Target) {
  const paths = await engine.call("needs", of);
  if (paths.length === 1) downloadFile(store, paths[0]);
  else downloadArchive(store, paths, nameOf(of.target).replace(/\.rules$/, ""));
}

/** Shows a link that carries a target. Without a `character`, it is shared as a book. */
export async function share(app: App, title: string, of: Target) {
  const paths = await app.engine.call("needs", of);
  const parcel = await pack({ of, files: new Map(paths.map((path) => [path, app.store.bytes(path)!])) });
  const url = location.href.split("#")[0] + addressOf("link", { parcel });
  const field = h("input", { value: url, readOnly: true, ariaLabel: "Link", onfocus: () => field.select() });
  const copy = button(
    "Copy the link",
    async () => {
      field.select();
      await navigator.clipboard.writeText(url);
      copy.textContent = "Copied";
    },
    "primary",
  );
  await ask(
    `Share ${title}`,
    h("p", {}, "Whoever opens this link gets a copy. It is all inside the link, and nothing is uploaded."),
    field,
    paths.length > 0 && h("p", { className: "faint files" }, `It holds ${paths.join(", ")}.`),
    location.protocol === "file:" &&
      h("p", { className: "faint" }, "On another device, paste it into “Open a link” on the app’s first screen."),
    url.length > LETTERS_OF_A_LONG_LINK &&
      h("p", { className: "faint" }, "It is long. If a chat program refuses it, send the download."),
    h(
      "p",
      { className: "buttons" },
      "clipboard" in navigator && copy,
      paths.length > 0 && button("Download", () => downloadWithNeeds(app, of)),
      h("button", {}, "Close"),
    ),
  );
}
