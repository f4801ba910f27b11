/** @file Unpacks the engine's module, which is kept in Brotli. Not every browser does that for a script. */

import { decompress, initSync as startDecoder } from "brotli-dec-wasm/web";
import * as decoderFile from "brotli-dec-wasm/web/bg.wasm";

/** The bundler gives this file as its bytes. */
const { default: decoder } = decoderFile as unknown as { default: BufferSource };

export function unpack(packed: ArrayBuffer): BufferSource {
  startDecoder({ module: decoder });
  return decompress(new Uint8Array(packed)) as BufferSource;
}
