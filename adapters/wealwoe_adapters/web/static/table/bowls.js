// The two bowls. The same ten dice are always drawn, so a change of pools is seen as a move.

import { shape } from "./dice.js";
import { h } from "./dom.js";

/** @import { State } from "../types.js" */

const DICE = 10;
const MIDDLE = { x: 300, y: 92 };
const BOWL_X = { weal: 168, woe: 432 };
/** Where a bowl's dice lie, from the first to the tenth. */
const PLACES = [
  [-18, -4],
  [19, 4],
  [-7, 37],
  [7, -37],
  [-46, 26],
  [46, -26],
  [-34, -41],
  [34, 41],
  [-56, -10],
  [56, 11],
];
const MARKS = {
  weal: "M0-19 5-5 19 0 5 5 0 19-5 5-19 0-5-5Z",
  woe: "M6-16A16 16 0 1 0 15 8 14 14 0 0 1 6-16Z",
  flight: "M0-6A6 6 0 1 0 0 6 6 6 0 1 0 0-6Z",
};

/** @param {State} state */
export function bowls(state) {
  const flying = state.in_flight ? `, ${state.in_flight} in flight` : "";
  return h(
    "svg.bowls",
    { viewBox: "0 0 600 184", role: "img", "aria-label": `Weal ${state.weal}, Woe ${state.woe}${flying}` },
    bowl("weal", "Weal", state.weal, 40),
    bowl("woe", "Woe", state.woe, 560),
    state.in_flight > 0 && h("text.flying", { x: MIDDLE.x, y: 172 }, "in flight"),
    Array.from({ length: DICE }, (_, die) => poolDie(state, die)),
  );
}

/**
 * @param {"weal" | "woe"} pool
 * @param {string} name
 * @param {number} count
 * @param {number} x where the count is written
 */
function bowl(pool, name, count, x) {
  const centre = { cx: BOWL_X[pool], cy: MIDDLE.y };
  return h(
    "g.bowl",
    { class: [pool, count === DICE && "full"] },
    h("circle.rim", { ...centre, r: 87 }),
    h("circle.wall", { ...centre, r: 80 }),
    h("circle.floor", { ...centre, cy: MIDDLE.y + 4, r: 66 }),
    h("text.count", { x, y: 82 }, count),
    h("text.pool", { x, y: 124 }, name),
  );
}

/**
 * Weal has the first dice and Woe the last, which leaves those in flight between them.
 * @param {State} state
 * @param {number} die
 */
function poolDie({ weal, woe, in_flight: flying }, die) {
  const pool = die < weal ? "weal" : die >= DICE - woe ? "woe" : "flight";
  let [x, y] = [0, (die - weal - (flying - 1) / 2) * Math.min(40, 110 / flying)];
  if (pool === "weal") [x, y] = PLACES[die];
  if (pool === "woe") [x, y] = PLACES[DICE - 1 - die];
  x += pool === "flight" ? MIDDLE.x : BOWL_X[pool];
  const turn = ((die * 47) % 70) - 35 + { weal: 0, flight: 180, woe: 360 }[pool];
  const style = `transform: translate(${x}px, ${y + MIDDLE.y}px) rotate(${turn}deg) scale(.4)`;
  return h("g.pool-die", { class: pool, style }, shape(10), h("path.mark", { d: MARKS[pool] }));
}
