/** @file Starts the engine in a browser. */

import source from "script:./web-worker.ts";

import type { StartThread } from "./thread.ts";

/** A page that was opened from the disk can start no worker from a file, so this one comes from its text. */
export const startWebWorker: StartThread = (hear) => {
  const worker = new Worker((address ??= URL.createObjectURL(new Blob([source], { type: "text/javascript" }))));
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = (event) => {
    event.preventDefault();
    hear({ death: event.message });
  };
  return { send: (message) => worker.postMessage(message), end: () => worker.terminate() };
};

let address: string | undefined;

/** Fetches the module, which is kept compressed so that it is small on any host. */
export async function fetchModule(address: string | URL): Promise<WebAssembly.Module> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`The engine could not be fetched: ${response.status} ${response.statusText}`);
  const unpacked = response.body?.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compileStreaming(new Response(unpacked, { headers: { "content-type": "application/wasm" } }));
}
