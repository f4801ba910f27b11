/** @file The paths of the user's files: relative, with `/` between folders. */

/** Whether a path is in a folder that the user is not shown, such as that of the logs. */
export function isHidden(path: string): boolean {
  return path.split("/").some((part) => part.startsWith(".") && part !== "..");
}

/** The last part of a path. */
export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Whether a file or a folder at this path would be in the way of one of these files. */
export function isTaken(path: string, files: Iterable<string>): boolean {
  // A download must also unpack where capitals make no difference.
  const own = `${path.toLowerCase()}/`;
  return [...files].map((file) => `${file.toLowerCase()}/`).some((it) => it.startsWith(own) || own.startsWith(it));
}

/** The path itself, or else the first of `name_2.rules`, `name_3.rules`, … that is not taken. */
export function freePath(path: string, files: Iterable<string>): string {
  const all = [...files];
  const blocked = all.find((file) => path.toLowerCase().startsWith(`${file.toLowerCase()}/`));
  if (blocked) return freePath(path.slice(0, blocked.length), all) + path.slice(blocked.length);
  let free = path;
  for (let number = 2; isTaken(free, all); number += 1) free = path.replace(/(\.[^./]*)?$/, `_${number}$1`);
  return free;
}
