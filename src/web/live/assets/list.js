/** @file The open list of a choice: its search, its filters, its order and its keys. */

/** How many rows of a list are drawn before the others. They fill a phone's screen. */
const FIRST_ROWS = 10;

/**
 * If this markup opens a list that is much longer than a screen, the same with only its first rows.
 * @param {string} html
 */
export function withFirstRows(html) {
  const start = document.getElementById("candidates") ? -1 : html.indexOf('<ul id="candidates">');
  if (start < 0) return undefined;
  const end = html.indexOf("</ul>", start);
  const all = html.slice(start, end).split("</li>");
  const first = all.slice(0, FIRST_ROWS).join("</li>");
  return all.length > 3 * FIRST_ROWS ? `${html.slice(0, start)}${first}</li>${html.slice(end)}` : undefined;
}

/** The rows of the open list. */
function rows() {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll("#candidates > li")]);
}

/** Hides the rows of the open list that fail a filter, or lack one of the words that are searched for. */
export function narrowList() {
  const search = document.getElementById("search");
  if (!(search instanceof HTMLInputElement)) return;
  const words = search.value.toLowerCase().split(/\s+/);
  const filters = /** @type {HTMLSelectElement[]} */ ([...document.querySelectorAll("#filters select")]);
  const passes = (/** @type {HTMLElement} */ row) => {
    const own = row.dataset.filtered?.split(" ") ?? [];
    return filters.every(({ value }, turn) => !value || own[turn]?.split(",").includes(value));
  };
  const has = (/** @type {HTMLElement} */ row, /** @type {string} */ part) => {
    const text = row.querySelector(part)?.textContent?.toLowerCase() ?? "";
    return words.every((word) => text.includes(word));
  };
  const isInGroup = (/** @type {HTMLElement} */ row) =>
    row.dataset.filtered?.split(" ").some((own, turn) =>
      own.split(",").some((position) => {
        const group = filters[turn]?.options[Number(position) + 1]?.text.replace(/^.*?: /, "").toLowerCase();
        return position !== "" && words.every((word) => group?.includes(word));
      }),
    );
  if (!search.value && filters.every(({ value }) => !value)) return showOnly(new Set(rows()));
  const passing = rows().filter(passes);
  // Words that some names have are looked for in the names and the filters' values alone.
  const part = passing.some((row) => has(row, ".name")) ? ".title" : ".about";
  showOnly(new Set(passing.filter((row) => has(row, part) || isInGroup(row))));
}

/** @param {Set<HTMLElement>} matching */
function showOnly(matching) {
  for (const row of rows()) row.toggleAttribute("hidden", !matching.has(row));
  document.getElementById("no-match")?.toggleAttribute("hidden", matching.size > 0);
}

/**
 * Keeps the rows of an open list where they are, however the server would order them now.
 * @param {Element | null} overlay
 * @param {DocumentFragment} fresh
 */
export function keepOrder(overlay, fresh) {
  const list = fresh.getElementById(overlay?.id ?? "")?.querySelector("#candidates");
  if (!list) return;
  const turns = new Map(rows().map((row, turn) => [row.id, turn]));
  // A new pick with arguments stands by its entry, whose id its own starts with.
  const turnOf = (/** @type {Element} */ { id }) => turns.get(id) ?? turns.get(id.split("#")[0] ?? "") ?? 1e9;
  list.append(...[...list.children].sort((one, other) => turnOf(one) - turnOf(other)));
}

/**
 * Moves through an open list with the arrow keys. Enter in its search takes the best match.
 * @param {HTMLElement} from
 * @param {string} key
 * @returns {boolean} whether the key meant something there
 */
export function moveInList(from, key) {
  const search = document.getElementById("search");
  if (!(search instanceof HTMLInputElement) || !from.matches("#search, #candidates button")) return false;
  const shown = rows().filter((row) => !row.hidden);
  const turn = shown.findIndex((row) => row.contains(from));
  const words = search.value.trim().toLowerCase();
  const nameOf = (/** @type {Element} */ row) => row.querySelector(".name")?.textContent?.toLowerCase() ?? "";
  const best = shown.find((row) => nameOf(row) === words) ?? shown.find((row) => nameOf(row).includes(words)) ?? shown[0];
  const takeOf = (/** @type {Element | undefined} */ row) => row?.querySelector("button.take");
  const next = { ArrowDown: takeOf(shown[turn + 1]), ArrowUp: takeOf(shown[turn - 1]) ?? search }[key];
  const taken = key === "Enter" && from === search && words ? takeOf(best) : undefined;
  if (next instanceof HTMLElement) next.focus();
  if (taken instanceof HTMLElement) {
    taken.click();
    search.select();
  }
  return Boolean(next ?? taken);
}
