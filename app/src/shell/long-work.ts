/** @file Offers to stop the engine when a call takes long. */

import { button } from "./dom.ts";
import { hideAlert, showAlert } from "./notices.ts";
import type { App } from "./screen.ts";

const PATIENCE_MILLISECONDS = 2000;

export function offerToStopLongWork({ engine }: App) {
  let timer = 0;
  const offer = () =>
    showAlert(
      "working",
      "Still working…",
      button("Stop", () => engine.stop()),
    );
  engine.onBusy = (isBusy) => {
    clearTimeout(timer);
    if (isBusy) timer = window.setTimeout(offer, PATIENCE_MILLISECONDS);
    else hideAlert("working");
  };
}
