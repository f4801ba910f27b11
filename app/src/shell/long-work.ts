/** @file Offers to stop an engine when a call takes long. */

import { button } from "./dom.ts";
import { hideAlert, showAlert } from "./notices.ts";
import type { App } from "./screen.ts";

const PATIENCE_MILLISECONDS = 2000;

export function offerToStopLongWork({ engine, paneEngine }: App) {
  const slow = new Set<App["engine"]>();
  const stop = () => slow.forEach((it) => it.stop());
  for (const one of [engine, paneEngine]) {
    let timer = 0;
    const offer = () => {
      slow.add(one);
      showAlert("working", "Still working…", button("Stop", stop));
    };
    one.onBusy = (isBusy) => {
      clearTimeout(timer);
      if (isBusy) timer = window.setTimeout(offer, PATIENCE_MILLISECONDS);
      else if (slow.delete(one) && slow.size === 0) hideAlert("working");
    };
  }
}
