/** @file Keeps one version of the site, so that it opens without a network. It never touches the user's files. */

import { unpack } from "../engine/unpacking.ts";

/** What bundling/site.js has written. */
declare const SITE: { version: string; files: string[]; engine: string };

/** As much of a service worker's scope as is used here. Its own types cannot be loaded beside those of a page. */
interface Scope {
  registration: ServiceWorkerRegistration;
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: ScopeEvent) => void): void;
}

interface ScopeEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}

const worker = self as unknown as Scope;

// A host may have several copies of the site, under different paths.
const PREFIX = `rules ${worker.registration.scope} `;
const CACHE = PREFIX + SITE.version;

worker.addEventListener("install", (event) => {
  // A name with a digest always has the same contents, so the page's own download of it will do.
  const requests = SITE.files.map((name) => new Request(name, { cache: name.includes("-") ? "default" : "reload" }));
  const keep = async () => {
    const cache = await caches.open(CACHE);
    await cache.addAll(requests);
    // Later visits need not unpack the engine.
    const unpacked = unpack(await (await cache.match(SITE.engine))!.arrayBuffer());
    await cache.put(SITE.engine, new Response(unpacked, { headers: { "content-type": "application/wasm" } }));
  };
  event.waitUntil(keep());
});

worker.addEventListener("message", () => void worker.skipWaiting());

worker.addEventListener("activate", (event) => {
  const tidy = async () => {
    for (const name of await caches.keys()) if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
    await worker.clients.claim();
  };
  event.waitUntil(tidy());
});

worker.addEventListener("fetch", (event) => {
  const address = event.request.url.replace(/[?#].*/, "").replace(/\/index\.html$/, "/");
  event.respondWith(caches.match(address, { cacheName: CACHE }).then((kept) => kept ?? fetch(event.request)));
});
