/** @file Shows the screen that the address names. */

import { h, messageOf } from "./dom.ts";
import { type App, type Screen, bar } from "./screen.ts";

/**
 * Fills the element with one screen after the other, and resolves once the first is there. An unknown address shows the
 * screen without a name.
 */
export function followTheAddress(app: App, screens: Record<string, Screen>, element: HTMLElement) {
  let last: AbortController | undefined;
  const show = async () => {
    last?.abort();
    const { signal } = (last = new AbortController());
    const [, name, query] = /^#?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
    const screen = screens[Object.hasOwn(screens, name) ? name : ""];
    document.title = "Rules";
    // The last screen stays in sight until the next is ready, but it is no longer that of the address.
    element.inert = true;
    let contents: Node[];
    try {
      contents = await screen(app, new URLSearchParams(query), signal);
    } catch (error) {
      contents = [
        bar("That did not work"),
        h("main", { className: "page" }, h("p", { role: "alert" }, messageOf(error))),
      ];
    }
    if (signal.aborted) return;
    element.replaceChildren(...contents);
    element.inert = false;
  };
  addEventListener("hashchange", show);
  return show();
}
