/** @file Asks the browser to keep the user's files, and tells her plainly when it does not. */

import { downloadEverything } from "../transfer/download.ts";
import { button } from "./dom.ts";
import { dismissal, hideAlert, showAlert } from "./notices.ts";
import type { App } from "./screen.ts";

/** Under this name the browser remembers that the user has been told of its refusal. */
const TOLD = "told-of-refusal";

const NOT_PROMISED = "Your work is saved in this browser, which has not promised to keep it when space runs low.";

export function watchTheStorage({ store }: App) {
  const download = () => button("Download everything", () => downloadEverything(store), "primary");
  store.onTrouble = (error) => {
    if (!error) return hideAlert("storage");
    const isFull = error instanceof Error && error.name === "QuotaExceededError";
    const cause = isFull ? "This browser’s storage is full" : "This browser refuses to store your files";
    const again = !store.isStored && button("Try again", () => store.flush());
    showAlert("storage", `${cause}, so your changes end with this tab. Download them to keep them.`, download(), again);
  };
  store.onClash = (path, copy) => {
    const words = `${path} was changed in two places at once. Both are kept: this tab’s version is now ${copy}.`;
    showAlert("clash", words, dismissal("clash"));
  };
  // Some browsers ask the user, who should have made something by then.
  store.onFirstStored = async () => {
    if ((await navigator.storage?.persist()) || localStorage.getItem(TOLD)) return;
    const understood = button("OK", () => {
      localStorage.setItem(TOLD, "true");
      hideAlert("unpromised");
    });
    showAlert("unpromised", `${NOT_PROMISED} Download a copy from Home now and then.`, understood);
  };
}

/** How safe the stored files are. */
export async function safetyInWords(): Promise<string> {
  return (await navigator.storage?.persisted().catch(() => false))
    ? "Your work is saved in this browser, which keeps it until you clear its data. It is on no other device."
    : `${NOT_PROMISED} Download a copy now and then.`;
}
