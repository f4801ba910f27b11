/** @file Starts the app: joins the store to the engine, and shows the screen of the address. */

import "../../src/web/assets/base.css";
import "./shell/shell.css";

import type { Calls } from "./engine/calls.ts";
import { Engine } from "./engine/engine.ts";
import { fetchModule, startWebWorker } from "./engine/in-browser.ts";
import { keepOffline } from "./offline/updates.ts";
import { home } from "./player/home.ts";
import { link } from "./player/link.ts";
import { sheet } from "./player/sheet.ts";
import { forgetOpening } from "./prepared/last-sheet.ts";
import { rehearse } from "./prepared/rehearsal.ts";
import { offerToStopLongWork } from "./shell/long-work.ts";
import { showFailures } from "./shell/notices.ts";
import { followTheAddress } from "./shell/router.ts";
import type { Screen } from "./shell/screen.ts";
import { watchTheStorage } from "./shell/storage.ts";
import { Store } from "./store/store.ts";

/** Every screen, by the name that its address starts with. */
const SCREENS: Record<string, Screen> = {
  "": home,
  sheet,
  link,
  // The editor's code starts only when it is needed.
  edit: async (...given) => (await import("./author/screen.ts")).edit(...given),
  manual: async (...given) => (await import("./author/panes/manual.ts")).manualScreen(...given),
};

const root = document.getElementById("screen")!;
const module = fetchModule(root.dataset.engine!);
const engine = new Engine<Calls>(module, startWebWorker);
const paneEngine = new Engine<Calls>(module, startWebWorker);
const store = new Store();
const app = { engine, paneEngine, store };

store.listen((path, writer) => writer === engine || engine.setFile(path, store.bytes(path)));
store.listen((path) => paneEngine.setFile(path, store.bytes(path)));
engine.onWrite = (write) => store.replace(write.path, write.old ?? undefined, write.new ?? undefined, engine);
offerToStopLongWork(app);
watchTheStorage(app);
showFailures();
const isShown = store.open().then(() => {
  store.listen(forgetOpening);
  return followTheAddress(app, SCREENS, root);
});
// These would slow the first screen. If either fails, the site works as any other does.
const isStarted = Promise.all([module, isShown]).then(() => engine.idle());
isStarted
  .then(() => rehearse(new Engine<Calls>(module, startWebWorker)))
  .catch(console.warn)
  .then(() => keepOffline(app))
  .catch(console.warn);
