/** @file Makes elements. A string among their children is always text. */

export type Child = Node | string | false | null | undefined;

/** An element with these properties and children. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML" | "style">> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...present(children));
  return element;
}

export function button(label: string, onclick: () => unknown, className = ""): HTMLButtonElement {
  return h("button", { type: "button", className, onclick: () => void onclick() }, label);
}

/** Replaces an element's children. */
export function fill(element: Element, ...children: Child[]) {
  element.replaceChildren(...present(children));
}

/** A number with its noun, such as "2 files". */
export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** What went wrong, in words. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

function present(children: Child[]) {
  return children.filter((child): child is Node | string => Boolean(child));
}
