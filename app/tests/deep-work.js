/** @file Books at the limits that take the most stack. Each has `x`, with the value or the refusal that is due. */

const lines = (count, line) => Array.from({ length: count }, (_, at) => `${line(at + 1)}\n`).join("");
const chain = (count, link) =>
  `v1 = 1\n${lines(count - 2, (at) => `v${at + 1} = ${link(`v${at}`)}`)}x = ${link(`v${count - 1}`)}`;
const backwards = (text) => text.split("\n").reverse().join("\n");
const nested = (depth, open, inner, close) => open.repeat(depth) + inner + close.repeat(depth);
const plusOne = (name) => `${name} + 1`;

/** Each with its name, its text, and what `x` comes to or a part of the message. */
export const DEEP_WORK = [
  ["a chain of 10,000 values", chain(10_000, plusOne), 10_000],
  ["the same, written backwards", backwards(chain(10_000, plusOne)), 10_000],
  ["a chain through lists", chain(10_000, (name) => `sum([${name} for n in 1..1]) + 1`), 10_000],
  ["a chain of 10,001 values", chain(10_001, plusOne), "10,000 values"],
  [
    "a chain of effects",
    `v0 = 0\n${lines(3000, (at) => `v${at} = 1\nrule R${at} { v${at} += v${at - 1} }`)}x = v3000`,
    3000,
  ],
  [
    "a chain of functions",
    `fn f0(n: Int): Int = n\n${lines(5000, (at) => `fn f${at}(n: Int): Int = f${at - 1}(n) + 1`)}x = f5000(0)`,
    5000,
  ],
  ["a chain of nested formulas", chain(200, (name) => nested(120, "(1 + ", name, ")")), 1 + 199 * 120],
  ["128 brackets", `x = ${nested(128, "(", "1", ")")}`, 1],
  ["129 brackets", `x = ${nested(129, "(", "1", ")")}`, "128 levels"],
  ["50,000 brackets", `x = ${nested(50_000, "(", "1", ")")}`, "128 levels"],
  ["nested calls", `x = ${nested(120, "max(0, ", "7", ")")}`, 7],
  ["a sum of 20,000 terms", `x = 1${" + 1".repeat(19_999)}`, 20_000],
  ["1,000 levels", "levels 1..1000\nx = sum(per_level(2))\ncharacter A { level 1..1000 {} }", 2000],
  ["`given` 8 deep", "input n = 0\nx: Int = if n >= 8 then n else given(x, n = n + 1)", 8],
  ["a million items", "x = count(1..1000000)", 1_000_000],
  ["too many outcomes", "x = chance(10000d1000000 > 5000000000)", "1 million outcomes"],
];
