/** @file The engine's thread in a browser. */

import { listener } from "./thread.ts";

const hear = listener((message) => postMessage(message));
onmessage = ({ data }) => hear(data);
