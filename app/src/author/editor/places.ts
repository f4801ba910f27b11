/** @file Dialogs that list places: the uses of a name, and the names that were searched for. */

import { counted, fill, h } from "../../shell/dom.ts";
import { ask, notify } from "../../shell/notices.ts";
import type { Cursor, Places } from "../calls.ts";
import { Latest } from "../../shell/latest.ts";
import type { Workbench } from "../workbench.ts";

export async function listUses(bench: Workbench, cursor: Cursor) {
  const places = await bench.app.engine.call("author.uses", cursor);
  if (places.count === 0) return notify("Put the cursor on a name first.");
  const list = h("div", { className: "places" }, ...buttonsOf(places));
  go(bench, await ask(counted(places.count, "place"), list, h("button", {}, "Close")));
}

export async function findName(bench: Workbench) {
  const query = h("input", { type: "search", ariaLabel: "Name", placeholder: "Such as: armor", autocomplete: "off" });
  const list = h("div", { className: "places" });
  const latest = new Latest(async (signal) => {
    const places = await bench.app.engine.call("author.search", { query: query.value.replaceAll(" ", "") }, signal);
    if (!signal.aborted) fill(list, ...buttonsOf(places), places.count === 0 && h("p", {}, "Nothing has such a name."));
  });
  query.oninput = () => latest.after(120);
  const chosen = await ask("Find a name", query, list, h("button", {}, "Close"));
  latest.cancel();
  go(bench, chosen);
}

function buttonsOf({ first }: Places) {
  return first.map(({ words, sort, location }) => {
    const where = [sort, `${location.file.replace("bundled:", "")}:${location.line}`].filter(Boolean).join(" · ");
    return h(
      "button",
      { value: JSON.stringify(location) },
      h("code", {}, words),
      h("small", { className: "faint" }, where),
    );
  });
}

function go(bench: Workbench, chosen: string) {
  if (chosen) bench.show(JSON.parse(chosen));
}
