/** @file Starts the engine in a browser. */

import { decompress, initSync as startDecoder } from "brotli-dec-wasm/web";
import * as decoderFile from "brotli-dec-wasm/web/bg.wasm";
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

/** The bundler gives this file as its bytes. */
const { default: decoder } = decoderFile as unknown as { default: BufferSource };

/** Fetches the module, which is kept in Brotli. Not every browser unpacks that for a script. */
export async function fetchModule(address: string | URL): Promise<WebAssembly.Module> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`The engine could not be fetched: ${response.status} ${response.statusText}`);
  const [packed, module] = await Promise.all([response.arrayBuffer(), WebAssembly.compile(decoder)]);
  startDecoder({ module });
  return WebAssembly.compile(decompress(new Uint8Array(packed)) as BufferSource);
}
