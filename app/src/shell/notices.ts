/** @file Tells the user things, on any screen. */

import { type Child, button, h, messageOf } from "./dom.ts";

const NOTICE_MILLISECONDS = 5000;

let timer = 0;

/** Says something for a few seconds. */
export function notify(words: string) {
  const notice = document.getElementById("notice")!;
  notice.textContent = words;
  clearTimeout(timer);
  timer = window.setTimeout(() => (notice.textContent = ""), NOTICE_MILLISECONDS);
}

/** Shows words and buttons above the screen, in the place of the last alert of this name. */
export function showAlert(name: string, words: string, ...buttons: Child[]) {
  hideAlert(name);
  document.getElementById("alerts")!.append(h("div", { id: `alert-${name}` }, h("p", {}, words), ...buttons));
}

export function hideAlert(name: string) {
  document.getElementById(`alert-${name}`)?.remove();
}

/** The button that hides an alert. */
export function dismissal(name: string): HTMLElement {
  return button("OK", () => hideAlert(name));
}

/** Shows what has gone wrong, until the user goes on. */
export function showFailure(error: unknown) {
  showAlert("failure", messageOf(error), dismissal("failure"));
}

/** Shows why something that the user has asked for has failed, wherever nothing else does. */
export function showFailures() {
  addEventListener("unhandledrejection", (event) => {
    // The engine and the app fail in a player's words. A fault of a script also goes to the console.
    if (![TypeError, ReferenceError].some((fault) => event.reason instanceof fault)) event.preventDefault();
    if (event.reason?.kind !== "stopped") showFailure(event.reason);
  });
  addEventListener("hashchange", () => hideAlert("failure"));
}

/** Shows a dialog until it is closed. Any of its buttons with a `value` closes it, and that value is the result. */
export function ask(title: string, ...contents: Child[]): Promise<string> {
  const dialog = h("dialog", { ariaLabel: title }, h("form", { method: "dialog" }, h("h2", {}, title), ...contents));
  dialog.onclick = ({ target }) => {
    if (target === dialog) dialog.close();
    else if (target instanceof HTMLButtonElement && target.type === "button" && target.value)
      dialog.close(target.value);
  };
  document.body.append(dialog);
  dialog.showModal();
  addEventListener("hashchange", () => dialog.close(), { once: true });
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

/** The last line of a dialog: a button whose result is `yes`, and one that leaves things as they are. */
export function yesOrCancel(label: string): HTMLElement {
  const cancel = h("button", { type: "button", value: "no" }, "Cancel");
  return h("p", { className: "buttons" }, h("button", { value: "yes", className: "primary" }, label), cancel);
}
