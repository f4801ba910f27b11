/** @file The screen of a link that somebody has sent. Nothing is stored until the user says so. */

import { button, counted, h } from "../shell/dom.ts";
import { notify } from "../shell/notices.ts";
import { type Screen, bar } from "../shell/screen.ts";
import { takeIn } from "../transfer/incoming.ts";
import { unpack } from "../transfer/link.ts";
import { sheetAddress } from "./sheet.ts";

/** How much of a file is shown. */
const MOST_LETTERS_SHOWN = 20_000;

export const link: Screen = async (app, parameters) => {
  const { of, files } = await unpack(parameters.get("parcel") ?? "");
  const add = async () => {
    const placeOf = takeIn(app, files, "shared");
    const target = placeOf(of.target);
    if (files.size > 0) notify(`${target} is among your files.`);
    const address =
      of.character || files.size === 0 ? sheetAddress({ ...of, target, with: of.with?.map(placeOf) }) : "#";
    location.replace(address);
  };
  if (files.size === 0) return add().then(() => []);
  const previews = [...files].map(([path, bytes]) => {
    const text = new TextDecoder().decode(bytes.subarray(0, MOST_LETTERS_SHOWN));
    const shown = text.includes("\0") ? "This file is no text." : text + (bytes.length > MOST_LETTERS_SHOWN ? "…" : "");
    return h("details", { className: "card" }, h("summary", {}, path), h("pre", {}, shown));
  });
  const page = h(
    "main",
    { className: "page player" },
    h("h2", {}, of.character ? `A character for you: ${of.character}` : `Rules for you: ${of.target}`),
    h("p", {}, `This link holds ${counted(files.size, "file")}. You get a copy, and nothing of yours is overwritten.`),
    h(
      "p",
      { className: "buttons" },
      button("Add to my files", add, "primary"),
      h("a", { href: "#", className: "button" }, "No, thanks"),
    ),
    h("div", { className: "stack" }, ...previews),
  );
  return [bar("A shared link"), page];
};
