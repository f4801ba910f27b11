/** @file The line between the editor and the panes, which a pointer or the arrow keys move. */

import { h } from "../shell/dom.ts";

const [LEAST, MOST, STEP] = [20, 65, 5];

/** The panes' part of the width, in per cent. It lasts from one screen to the next. */
let share = 40;

export function splitter(columns: HTMLElement): HTMLElement {
  const line = h("div", {
    className: "splitter",
    role: "separator",
    tabIndex: 0,
    ariaLabel: "Width of the results",
    ariaOrientation: "vertical",
  });
  const set = (wanted: number) => {
    share = Math.round(Math.min(Math.max(wanted, LEAST), MOST));
    line.ariaValueNow = String(share);
    columns.style.setProperty("--panes", `${share}%`);
  };
  line.onpointerdown = (event) => {
    event.preventDefault();
    line.setPointerCapture(event.pointerId);
  };
  line.onpointermove = ({ pointerId, clientX }) => {
    if (line.hasPointerCapture(pointerId)) set(100 - (100 * clientX) / columns.clientWidth);
  };
  line.onkeydown = ({ key }) => set(share + (key === "ArrowLeft" ? STEP : key === "ArrowRight" ? -STEP : 0));
  set(share);
  return line;
}
