/** @file Brings the page in line with new markup, leaving alone what is the same, so that focus and scrolling stay. */

/** The fields in which something has been typed that is not sent yet. @type {WeakSet<EventTarget>} */
const beingTyped = new WeakSet();
document.addEventListener("input", ({ target }) => target && beingTyped.add(target));
document.addEventListener("change", ({ target }) => target && beingTyped.delete(target));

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
  if (old.matches("[data-local], label.view") || (old.classList.contains("card") && old.isEqualNode(fresh))) return;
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
