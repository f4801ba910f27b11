/** @file Starts the engine in a browser. */

import source from "script:./web-worker.ts";

import type { StartThread } from "./thread.ts";

export const startWebWorker: StartThread = (hear) => {
  const worker = new Worker((address ??= addressOf(source)));
  worker.onmessage = ({ data }) => hear(data);
  worker.onerror = (event) => {
    event.preventDefault();
    hear({ death: event.message });
  };
  return { send: (message) => worker.postMessage(message), end: () => worker.terminate() };
};

let address: string | undefined;

/** Fetches the module. A host has it packed, and the site's service worker unpacked. */
export async function fetchModule(address: string | URL): Promise<WebAssembly.Module> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`The engine could not be fetched: ${response.status} ${response.statusText}`);
  if (response.headers.get("content-type") === "application/wasm") return WebAssembly.compileStreaming(response);
  const [packed, unpacking] = await Promise.all([response.arrayBuffer(), import("script:./unpacking-worker.ts")]);
  const worker = new Worker(addressOf(unpacking.default));
  try {
    return await new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => resolve(data);
      worker.onerror = (event) => {
        event.preventDefault();
        reject(new Error(`The engine could not be unpacked: ${event.message}`));
      };
      worker.postMessage(packed, [packed]);
    });
  } finally {
    worker.terminate();
  }
}

/** A page that was opened from the disk can start no worker from a file, so each comes from its text. */
function addressOf(script: string) {
  return URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
}
