/** @file Reads the value that a group of controls holds, by the `data-shape` of each. */

/**
 * The value of the controls of one shape; `null` if they are empty.
 * @param {HTMLElement} editor
 * @returns {unknown}
 */
export function valueOf(editor) {
  switch (editor.dataset.shape) {
    case "truth":
      return /** @type {HTMLInputElement} */ (editor).checked;
    case "kept":
      return JSON.parse(editor.dataset.value ?? "null");
    case "list":
      return partsOf(editor).flatMap((part) => {
        const value = valueOf(part);
        const isEmpty = value === null || (part.parentElement?.matches(".blank") && JSON.stringify(value) === "[]");
        return isEmpty || part.parentElement?.matches("[data-cleared]") ? [] : [value];
      });
    case "pick":
      return pickOf(editor);
    default:
      return /** @type {HTMLInputElement} */ (editor).value || null;
  }
}

/** @param {HTMLElement} editor */
function pickOf(editor) {
  const menu = editor.querySelector(":scope > select");
  const entry = menu instanceof HTMLSelectElement ? menu.value : editor.dataset.entry;
  if (!entry) return null;
  // The options on the page are still those of the entry that was chosen before.
  const parts = entry === editor.dataset.entry ? partsOf(editor) : [];
  return {
    entry,
    options: Object.fromEntries(parts.map((part) => [part.parentElement?.dataset.option, valueOf(part)])),
  };
}

/**
 * The editors that lie directly inside another.
 * @param {HTMLElement} editor
 */
function partsOf(editor) {
  const all = /** @type {HTMLElement[]} */ ([...editor.querySelectorAll("[data-shape]")]);
  return all.filter((part) => part.parentElement?.closest("[data-shape]") === editor);
}

/**
 * What a form holds for each of an action's parameters.
 * @param {HTMLFormElement} form
 */
export function argumentsOf(form) {
  const entries = [...form.querySelectorAll("[data-argument]")].map((argument) => {
    const fields = argument.querySelectorAll("select, input:checked, input:not([type=radio], [type=checkbox])");
    const values = [...fields].map((field) => /** @type {HTMLInputElement} */ (field).value);
    return [argument.getAttribute("data-argument"), argument.hasAttribute("data-list") ? values : values[0] || null];
  });
  return Object.fromEntries(entries);
}
