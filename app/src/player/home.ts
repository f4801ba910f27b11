/** @file The first screen: the user's characters and books, the bundled books, and her files. */

import "./player.css";

import { button, fill, h } from "../shell/dom.ts";
import type { Screen } from "../shell/screen.ts";
import { isHidden } from "../store/paths.ts";
import { dropped } from "../transfer/opening.ts";
import { bundledBooks } from "./books.ts";
import { filesSection, open, openLink } from "./files.ts";
import { ownWork } from "./own-work.ts";

export const home: Screen = async (app, _, signal) => {
  const [own, files] = [h("div"), h("div")];
  let [isWaiting, turns] = [false, 0];
  const draw = async () => {
    isWaiting = false;
    const turn = (turns += 1);
    // A first visit does not wait for the engine.
    const contents = app.store.paths().every(isHidden) ? [] : await app.engine.call("contents", {});
    if (turn !== turns) return;
    fill(own, ...ownWork(app, contents));
    fill(files, await filesSection(app));
  };
  app.store.listen((path) => {
    if (!isWaiting && !isHidden(path)) setTimeout(draw);
    isWaiting ||= !isHidden(path);
  }, signal);
  await draw();
  const heading = h(
    "header",
    { className: "welcome" },
    h("h1", {}, "Rules"),
    h("p", {}, "Build a character, play it, and see where every number comes from."),
    h("p", {}, "Has somebody sent you a character? ", button("Open a link…", openLink, "link")),
  );
  // Who has files must not have to look for them below the books.
  const order = own.hasChildNodes() ? [files, bundledBooks()] : [bundledBooks(), files];
  const page = h("main", { className: "page player" }, heading, own, ...order);
  page.ondragover = (event) => event.preventDefault();
  page.ondrop = (event) => {
    event.preventDefault();
    if (event.dataTransfer?.files.length) void open(app, dropped(event.dataTransfer));
  };
  return [page];
};
