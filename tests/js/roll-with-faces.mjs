// Rolls each expression of the JSON list on stdin with rpg-dice-roller, and prints for each its
// total and the [sides, face] of every die thrown, or null if it is refused.

import { readFileSync } from "node:fs";
import { DiceRoll, NumberGenerator } from "@dice-roller/rpg-dice-roller";

let seed = 1;
let thrown = [];
NumberGenerator.generator.integer = (low, high) => {
  if (thrown.length === 1000) throw new RangeError("It would go on for ever.");
  seed = (seed * 48271) % 2147483647;
  thrown.push([high - low + 1, (seed % (high - low + 1)) + 1]);
  return low + thrown.at(-1)[1] - 1;
};

const results = JSON.parse(readFileSync(0, "utf8")).map((expression) => {
  thrown = [];
  try {
    const { total } = new DiceRoll(expression);
    return Number.isFinite(total) ? { total, thrown } : null;
  } catch {
    return null;
  }
});
console.log(JSON.stringify(results));
