/** @file A thread that unpacks and compiles the engine, which would keep a page from drawing. */

import { decompress, initSync as startDecoder } from "brotli-dec-wasm/web";
import * as decoderFile from "brotli-dec-wasm/web/bg.wasm";

/** The bundler gives this file as its bytes. */
const { default: decoder } = decoderFile as unknown as { default: BufferSource };

startDecoder({ module: decoder });

onmessage = ({ data }) => postMessage(new WebAssembly.Module(decompress(new Uint8Array(data)) as BufferSource));
