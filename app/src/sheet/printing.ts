/** @file Prints the page of a frame in the place of the app. A browser would cut the frame off after one window. */

/** Until the signal aborts, whatever starts a print gets this page. */
export function printOnly(pageOf: () => Document | undefined, signal: AbortSignal) {
  let restore = () => {};
  const replace = () => {
    restore();
    const page = pageOf();
    if (!page) return;
    const styles = [...document.styleSheets];
    const parts = [...document.body.children].filter((part) => part instanceof HTMLElement);
    const copies = [...page.querySelectorAll("head > style, #live")].map((part) => document.importNode(part, true));
    const set = (isPrinting: boolean) => {
      for (const style of styles) style.disabled = isPrinting;
      for (const part of parts) part.style.display = isPrinting ? "none" : "";
      document.body.className = isPrinting ? page.body.className : "";
    };
    set(true);
    document.body.append(...copies);
    restore = () => {
      set(false);
      for (const copy of copies) copy.remove();
    };
  };
  addEventListener("beforeprint", replace, { signal });
  addEventListener("afterprint", () => restore(), { signal });
  signal.addEventListener("abort", () => restore());
}
