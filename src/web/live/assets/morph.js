/** @file Brings the page in line with new markup, leaving alone what is the same, so that focus and scrolling stay. */

/** The fields in which something has been typed that is not sent yet. @type {WeakSet<EventTarget>} */
const beingTyped = new WeakSet();
document.addEventListener("input", ({ target }) => target && beingTyped.add(target));
document.addEventListener("change", ({ target }) => target && beingTyped.delete(target));

/** A card of the sheet or a row of a list, with its tag and its id. Neither holds another element of its tag. */
const PART = /<(section|li) [^>]*\bid="((?:section|row)-[^"]*)".*?<\/\1>/gs;

/** The markup from which each of the page's parts was last drawn, by its id. @type {Map<string, string>} */
let drawnParts = new Map();

/**
 * Gives an element the children in this markup. Most parts are as they last were, and those are not even parsed.
 * @param {Element} old
 * @param {string} html
 * @param {(fresh: DocumentFragment) => void} arrange
 */
export function redraw(old, html, arrange) {
  const [before, parts, template] = [drawnParts, new Map(), document.createElement("template")];
  const marked = new Set([...old.querySelectorAll(".changed")].map((value) => value.closest(".card")?.id));
  /** @type {string[]} */
  const all = [];
  template.innerHTML = html.replace(PART, (part, tag, id) => {
    parts.set(id, part);
    // The mark of an earlier change has to go, and so has what was typed into a field and refused.
    const isSame = before.get(id) === part && !marked.has(id) && !part.includes("<input");
    return isSame ? `<${tag} id="${id}" data-same="${all.push(part) - 1}"></${tag}>` : part;
  });
  drawnParts = parts;
  arrange(template.content);
  morphChildren(old, template.content);
  // A part that has moved was not found in its old place.
  for (const moved of old.querySelectorAll("[data-same]")) {
    moved.outerHTML = all[Number(moved.getAttribute("data-same"))] ?? "";
  }
}

/**
 * Gives an element the children of another. A child is known by its id, or else by its tag and its turn.
 * @param {Element} old
 * @param {Element | DocumentFragment} fresh
 */
export function morphChildren(old, fresh) {
  const unmatched = new Set(old.childNodes);
  const byId = new Map([...old.children].map((child) => [child.id, child]));
  const wanted = [...fresh.childNodes].map((node) => {
    const match = idOf(node) ? byId.get(idOf(node)) : firstLike(node, unmatched);
    if (!match || match.nodeName !== node.nodeName || !unmatched.delete(match)) return node;
    morph(match, node);
    return match;
  });
  unmatched.forEach((node) => node.remove());
  let next = old.firstChild;
  for (const node of wanted) {
    if (node === next) next = next.nextSibling;
    else old.insertBefore(node, next);
  }
}

/** @param {Node} node */
function idOf(node) {
  return node instanceof Element ? node.id : "";
}

/**
 * @param {Node} node
 * @param {Set<ChildNode>} others
 */
function firstLike(node, others) {
  for (const other of others) if (other.nodeName === node.nodeName && !idOf(other)) return other;
  return undefined;
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function morph(old, fresh) {
  if (!(old instanceof Element && fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  if (fresh.hasAttribute("data-same") || old.matches("[data-local], label.view")) return;
  if (old.classList.contains("card") && old.isEqualNode(fresh)) return;
  const value = "value" in fresh && fresh.matches("input, select, textarea") ? fresh.value : undefined;
  for (const { name } of [...old.attributes]) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  morphChildren(old, fresh);
  if (old instanceof HTMLInputElement && fresh instanceof HTMLInputElement) old.checked = fresh.hasAttribute("checked");
  const isBeingTyped = old === document.activeElement && beingTyped.has(old);
  if ("value" in old && value !== undefined && old.value !== value && !isBeingTyped) old.value = value;
}
