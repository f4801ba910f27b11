/** @file The pages of `rules doc` for the book, in a frame. */

import { button, fill, h } from "../../shell/dom.ts";
import type { Workbench } from "../workbench.ts";
import { whyNot } from "./computed.ts";
import type { Pane } from "./panes.ts";

const INDEX = "index.html";

export function referencePane(bench: Workbench): Pane {
  const [note, holder] = [h("div", { className: "note", role: "status" }), h("div", { className: "framed" })];
  const back = button("‹ Back", () => (trail.pop(), show(trail.pop() ?? INDEX)), "back");
  /** The addresses that led here, with that of the shown page last. */
  const trail: string[] = [];
  let [shownFor, scripts, inSight] = ["", [] as string[], AbortSignal.abort()];
  let turn = 0;

  const show = async (address: string) => {
    const [target, [name, anchor], own] = [bench.trying.unit, address.split("#"), (turn += 1)];
    const read = (name: string) => bench.app.paneEngine.call("author.reference", { target, name }, inSight);
    if (shownFor !== target) fill(note, "Writing the reference…");
    try {
      const text = (await read(decodeURIComponent(name))) ?? (await read(INDEX)) ?? "";
      const page = new DOMParser().parseFromString(text, "text/html");
      for (const link of page.querySelectorAll("link[rel=stylesheet]")) {
        link.replaceWith(h("style", {}, await read(link.getAttribute("href")!)));
      }
      const tags = [...page.querySelectorAll("script")];
      const sources = await Promise.all(tags.map((tag) => read(tag.getAttribute("src")!)));
      if (own !== turn) return;
      scripts.forEach(URL.revokeObjectURL);
      scripts = sources.map((source) => URL.createObjectURL(new Blob([source ?? ""], { type: "text/javascript" })));
      tags.forEach((tag, position) => (tag.src = scripts[position]));
      page.querySelector(`nav a[href="${CSS.escape(name)}"]`)?.setAttribute("aria-current", "page");
      const frame = h("iframe", { title: "Reference", srcdoc: `<!doctype html>${page.documentElement.outerHTML}` });
      frame.onload = () => arrive(frame.contentDocument!, name, anchor);
      if (trail.at(-1) !== address) trail.push(address);
      [shownFor, back.hidden] = [target, trail.length < 2];
      fill(note);
      fill(holder, frame);
    } catch (error) {
      if (own === turn && !inSight.aborted) fill(note, ...whyNot(error, () => show(address)));
    }
  };
  const arrive = (page: Document, name: string, anchor?: string) => {
    if (anchor) page.getElementById(decodeURIComponent(anchor))?.scrollIntoView();
    page.addEventListener("click", (event) => {
      const address = (event.target as Element).closest("a")?.getAttribute("href");
      if (!address) return;
      event.preventDefault();
      void show(address.startsWith("#") ? name + address : address);
    });
  };
  const refresh = () => show(trail.at(-1) ?? INDEX);

  // Writing a large book takes too long to be done after each keystroke.
  bench.on("files", () => {
    shownFor = "";
    fill(note, "Your rules have changed. ", button("Bring it up to date", refresh));
  });
  back.hidden = true;
  return {
    element: h("div", { className: "reference" }, note, holder, back),
    run(signal) {
      inSight = signal;
      if (shownFor !== bench.trying.unit) void refresh();
    },
  };
}
