/** A script with all that it imports, as text that can run as a classic script. bundling/parts.js makes it. */
declare module "script:*" {
  const source: string;
  export default source;
}

declare module "*.css";

/** The pages of the manual, which bundling/manual.js makes. */
declare module "manual:pages" {
  const pages: { name: string; title: string; html: string }[];
  export default pages;
}
