// usage: node engines.mjs HyperFormula|Publicodes WORKLOAD.json
// Runs the workload in one peer, checks each answer, and prints the median milliseconds, taken inside the process.
import { deepStrictEqual } from "node:assert";
import { readFileSync } from "node:fs";

import { HyperFormula } from "hyperformula";
import Publicodes from "publicodes";

/**
 * @typedef {{ op: "input" | "sum" | "max" | "if" | "linear", value: number, a: number, b: number, c: number, limit: number }} Rule
 * @typedef {{ get: (rule: number) => unknown, setFirst: (value: number) => void }} Engine
 * @typedef {{ rules: Rule[], values: number[], updates: { input: number, values: number[] }[] }} Workload
 */

/**
 * Each peer turns the rules into its own source, untimed, and gives the function that loads that.
 * @type {Record<string, (rules: Rule[]) => () => Engine>}
 */
const peers = {
  HyperFormula(rules) {
    const rows = rules.map(({ op, value, a, b, c, limit }) => {
      const [x, y, z] = [a, b, c].map((row) => `A${row + 1}`);
      const formulas = { sum: `=SUM(${x},${y},${z})`, max: `=MAX(${x},${y},${z})`, if: `=IF(${x}>${limit},${y},${z})`, linear: `=${x}*2-${y}` };
      return [op === "input" ? value : formulas[op]];
    });
    return () => {
      const sheet = HyperFormula.buildFromArray(rows, { licenseKey: "gpl-v3" });
      return {
        get: (row) => sheet.getCellValue({ sheet: 0, col: 0, row }),
        setFirst: (value) => sheet.setCellContents({ sheet: 0, col: 0, row: 0 }, value),
      };
    };
  },

  Publicodes(rules) {
    const named = rules.map(({ op, value, a, b, c, limit }, number) => {
      const [x, y, z] = [a, b, c].map((rule) => `r${rule}`);
      const formulas = {
        input: { valeur: value },
        sum: { somme: [x, y, z] },
        max: { "le maximum de": [x, y, z] },
        if: { variations: [{ si: `${x} > ${limit}`, alors: y }, { sinon: z }] },
        linear: { valeur: `${x} * 2 - ${y}` },
      };
      return [`r${number}`, formulas[op]];
    });
    const model = Object.fromEntries(named);
    return () => {
      const engine = new Publicodes(model);
      return {
        // `evaluate(name)` would parse the name on each call, so this is its quickest way in.
        get: (number) => engine.evaluateNode(engine.getRule(`r${number}`)).nodeValue,
        setFirst: (value) => engine.setSituation({ r0: value }),
      };
    };
  },
};

/**
 * Prepares an engine, reads as many rules as are expected, and gives the milliseconds that both took.
 * @param {() => Engine} prepare
 * @param {number[]} expected
 */
function timed(prepare, expected) {
  const start = performance.now();
  const engine = prepare();
  const values = expected.map((_, rule) => engine.get(rule));
  const time = performance.now() - start;
  deepStrictEqual(values.join(), expected.join());
  return time;
}

/** @param {number[]} times */
const median = (times) => times.sort((left, right) => left - right)[times.length >> 1];

const [peer, path] = process.argv.slice(2);
/** @type {Workload} */
const { rules, values, updates } = JSON.parse(readFileSync(path, "utf8"));
const build = peers[peer](rules);
/** @type {Engine} */
let engine;
const load = median(Array.from({ length: 5 }, () => timed(() => (engine = build()), values)));
const update = median(updates.map((change) => timed(() => (engine.setFirst(change.input), engine), change.values)));
console.log(JSON.stringify({ load, update }));
