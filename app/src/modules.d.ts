/** A script with all that it imports, as text that can run as a classic script. bundling/parts.js makes it. */
declare module "script:*" {
  const source: string;
  export default source;
}

declare module "*.css";

declare module "*.rules" {
  const text: string;
  export default text;
}

/** The pages of the manual, which bundling/manual.js makes. */
declare module "manual:pages" {
  const pages: { name: string; title: string; html: string }[];
  export default pages;
}

/** What the engine has answered while the app was built. bundling/prepared.js makes it. */
declare module "prepared:answers" {
  type Prepared = import("./prepared/prepare.ts").Prepared;
  export const engineVersion: string;
  export const books: Prepared["books"];
  export const styles: Prepared["styles"];
  /** Each loads an example's opening. The one file has none. */
  export const openings: Record<string, (() => Promise<{ default: Prepared["openings"][string] }>) | undefined>;
}
