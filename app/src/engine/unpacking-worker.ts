/** @file A thread that unpacks and compiles the engine, which would keep a page from drawing. */

import { unpack } from "./unpacking.ts";

onmessage = ({ data }) => postMessage(new WebAssembly.Module(unpack(data)));
