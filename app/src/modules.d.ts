/** A script with all that it imports, as text that can run as a classic script. bundling/parts.js makes it. */
declare module "script:*" {
  const source: string;
  export default source;
}

declare module "*.css";
