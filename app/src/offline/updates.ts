/** @file Has the site kept for use without a network, and offers a new version once it has arrived whole. */

import { button } from "../shell/dom.ts";
import { hideAlert, showAlert } from "../shell/notices.ts";
import type { App } from "../shell/screen.ts";

export async function keepOffline({ store }: App) {
  // The one file has no manifest, and a host without HTTPS gets no service worker.
  if (!document.querySelector("link[rel=manifest]") || !navigator.serviceWorker) return;
  const registration = await navigator.serviceWorker.register("service-worker.js");
  const restart = async () => {
    await store.flush();
    if (!store.isStored) return;
    if (!registration.waiting) return location.reload();
    navigator.serviceWorker.oncontrollerchange = () => location.reload();
    registration.waiting.postMessage("take over");
  };
  const show = () => {
    const later = button("Later", () => hideAlert("update"));
    showAlert("update", "A new version is ready. Your files stay as they are.", button("Use it now", restart), later);
  };
  const offer = () => registration.waiting && navigator.serviceWorker.controller && show();
  // Once another tab has taken the new version, the parts that this one has not loaded yet are gone.
  let { controller } = navigator.serviceWorker;
  navigator.serviceWorker.oncontrollerchange = () => {
    if (controller) show();
    ({ controller } = navigator.serviceWorker);
  };
  const follow = () => registration.installing?.addEventListener("statechange", offer);
  registration.onupdatefound = follow;
  follow();
  offer();
}
