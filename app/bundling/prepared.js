/** @file Hands the app what the engine has answered while it was built. */

import { readFileSync } from "node:fs";

/** @type {import("../src/prepared/prepare.ts").Prepared} */
const { books, styles, openings } = JSON.parse(readFileSync(".tools/prepared.json", "utf8"));

/**
 * Makes the module `prepared:answers`, whose types are in src/modules.d.ts.
 * @param {{ engineVersion: string, hasOpenings: boolean }} options
 * @returns {import("esbuild").Plugin}
 */
export function preparedAnswers({ engineVersion, hasOpenings }) {
  const entries = hasOpenings ? Object.entries(openings) : [];
  const loaders = entries.map(([key], at) => `${JSON.stringify(key)}: () => import("prepared:example-${at}")`);
  const answers = Object.entries({ engineVersion, books, styles })
    .map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};`)
    .concat(`export const openings = { ${loaders.join(", ")} };`);
  return {
    name: "prepared answers",
    setup(bundler) {
      bundler.onResolve({ filter: /^prepared:/ }, ({ path }) => ({ path: path.split(":")[1], namespace: "prepared" }));
      bundler.onLoad({ filter: /./, namespace: "prepared" }, ({ path }) => {
        if (path === "answers") return { contents: answers.join("\n") };
        return { contents: `export default ${JSON.stringify(entries[Number(path.split("-")[1])][1])};` };
      });
    },
  };
}
