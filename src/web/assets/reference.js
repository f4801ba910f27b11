// The search and the sortable tables of a reference. Every page can be read without them.
"use strict";

/** @typedef {[label: string, sort: string, address: string, name: string, description: string]} Item */

(() => {
  const MOST_RESULTS = 40;
  const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });

  /**
   * A text in small letters and without accents.
   * @param {string} text
   */
  function folded(text) {
    return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  }

  /**
   * The items that hold every word of a query: those with that label first, and last those that only describe it.
   * @param {Item[]} items
   * @param {string} query
   */
  function search(items, query) {
    const whole = folded(query).trim();
    const words = whole.split(/\s+/);
    const ranked = items.map((item) => {
      const [label, name] = [folded(item[0]), folded(item[3])];
      /** @param {string} text */
      const holdsAll = (text) => words.every((word) => text.includes(word));
      const tests = [
        label === whole || name === whole,
        label.startsWith(whole),
        holdsAll(`${label} ${name}`),
        holdsAll(`${label} ${name} ${folded(item[1])} ${folded(item[4])}`),
      ];
      return { item, rank: tests.indexOf(true) };
    });
    return ranked
      .filter(({ rank }) => rank >= 0)
      .sort((one, other) => one.rank - other.rank)
      .map(({ item }) => item);
  }

  /** @param {Item} item */
  function result([label, sort, address]) {
    const link = Object.assign(document.createElement("a"), { href: address, textContent: label });
    link.append(" ", Object.assign(document.createElement("small"), { textContent: sort }));
    const line = document.createElement("li");
    line.append(link);
    return line;
  }

  /** @param {Item[]} items */
  function offerSearch(items) {
    const [form, box, panel, count, list] = ["form", "box", "panel", "count", "results"].map((part) =>
      document.getElementById(`search-${part}`),
    );
    if (!form || !(box instanceof HTMLInputElement) || !panel || !count || !list) return;
    form.hidden = false;
    box.addEventListener("input", () => {
      panel.hidden = box.value.trim() === "";
      const found = panel.hidden ? [] : search(items, box.value);
      const shown = found.length > MOST_RESULTS ? `; the first ${MOST_RESULTS} are shown` : "";
      count.textContent = found.length === 0 ? "Nothing found" : `${found.length} found${shown}`;
      list.replaceChildren(...found.slice(0, MOST_RESULTS).map(result));
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      list.querySelector("a")?.click();
    });
    form.addEventListener("keydown", (event) => {
      if (event.key === "Escape") {
        box.focus();
        panel.hidden = true;
      } else if (event.key === "ArrowDown" || event.key === "ArrowUp") {
        const stops = [box, ...list.querySelectorAll("a")];
        stops[stops.findIndex((stop) => stop === event.target) + (event.key === "ArrowDown" ? 1 : -1)]?.focus();
        event.preventDefault();
      }
    });
    document.addEventListener("click", (event) => {
      panel.hidden = event.target !== box || box.value.trim() === "";
    });
    document.addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target === box || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      box.focus();
      box.select();
    });
  }

  /**
   * Sorts a table's rows by a column: figures by their size, words by the alphabet, and empty cells last.
   * @param {HTMLTableSectionElement} body
   * @param {number} column
   * @param {number} direction 1 or -1
   */
  function sortRows(body, column, direction) {
    const keyed = [...body.rows].map((row) => {
      const cell = row.cells.item(column);
      const order = cell?.dataset["order"];
      const text = order ?? cell?.textContent ?? "";
      return { row, text, size: order ? Number(order) : null, isEmpty: text === "" };
    });
    keyed.sort((one, other) => {
      if (one.isEmpty || other.isEmpty) return Number(one.isEmpty) - Number(other.isEmpty);
      if (one.size !== null && other.size !== null) return direction * (one.size - other.size);
      return direction * collator.compare(one.text, other.text);
    });
    body.replaceChildren();
    for (const { row } of keyed) body.append(row);
  }

  /** @param {Element} table */
  function offerSorting(table) {
    const body = table.querySelector("tbody");
    const headings = [...table.querySelectorAll("thead th")];
    if (!body) return;
    headings.forEach((heading, column) => {
      const button = Object.assign(document.createElement("button"), { type: "button" });
      button.append(...heading.childNodes);
      heading.append(button);
      button.addEventListener("click", () => {
        const rises = heading.getAttribute("aria-sort") !== "ascending";
        for (const other of headings) other.removeAttribute("aria-sort");
        heading.setAttribute("aria-sort", rises ? "ascending" : "descending");
        sortRows(body, column, rises ? 1 : -1);
      });
    });
  }

  offerSearch(/** @type {Item[]} */ (Reflect.get(window, "searchIndex") ?? []));
  document.querySelectorAll("table.sortable").forEach(offerSorting);
  for (const link of document.querySelectorAll("nav a")) {
    if (location.pathname.endsWith(`/${link.getAttribute("href")}`)) link.setAttribute("aria-current", "page");
  }
})();
