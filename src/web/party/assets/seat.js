/** @file Keeps the sheet of one of a party up with the table, and tells what the others do. */

import { notify } from "./page.js";
import { followTheServer, send, shown } from "./session.js";
import { follow } from "./transport.js";

if (!shown) await new Promise((resume) => document.addEventListener("shown", resume, { once: true }));

await follow("news", async (/** @type {{ mark: string, told: string[] }} */ { mark, told }) => {
  const [isLogOpen, isOutdated] = [shown?.view.drawer === "log", !mark.startsWith(`${shown?.revision}-`)];
  // Drawing a change clears the notice, so that has to be over first.
  await (isLogOpen || (isOutdated && told.length > 0) ? send({}) : followTheServer());
  if (told.length > 0 && !isLogOpen) notify(told.join(" · "), "done");
});
