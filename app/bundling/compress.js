/** @file Compresses the compiled engine, so that it is small on any host. With gzip the site would pass its 3 MB. */

import { readFileSync, writeFileSync } from "node:fs";
import { brotliCompressSync, constants } from "node:zlib";

const params = { [constants.BROTLI_PARAM_QUALITY]: 10, [constants.BROTLI_PARAM_LGWIN]: 24 };
writeFileSync(".tools/engine.bin", brotliCompressSync(readFileSync(process.argv[2]), { params }));
