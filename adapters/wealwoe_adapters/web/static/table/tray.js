// The dice on a roll's card.

import { dieFace, tint } from "./dice.js";
import { h } from "./dom.js";

/** @import { OpenRoll, Result, State } from "../types.js" */

export const MOST_DICE = 60;

/**
 * @param {State} state
 * @param {OpenRoll | Result} roll
 * @param {number} place
 * @param {boolean} out
 * @param {import("./moves.js").DieAction} [action]
 */
export function die(state, roll, place, out, action) {
  const { seat, sides, label: kind, mark } = roll.origins[place];
  const face = mark ?? roll.dice[place];
  const label = `${action?.name ?? face}, ${seat}'s ${kind || `d${sides}`}${out ? ", out" : ""}`;
  // The captions are no part of a button's label, though a press on them counts.
  const picked = action && {
    type: "button",
    onclick: action.run,
    "aria-pressed": action.pressed,
    "aria-label": label,
  };
  const how = picked ? {} : { role: "img", "aria-label": label };
  return h(
    "span.landed",
    { key: `${place} ${face}` },
    h(
      "span.die",
      { ...how, class: out && "out", style: tint(state, seat) },
      picked
        ? h("button", { ...picked, class: action.pressed === undefined && "fresh" }, dieFace(sides, face))
        : dieFace(sides, face),
      h("small", {}, seat),
      kind && h("small.muted", {}, kind),
    ),
  );
}

/**
 * @param {State} state
 * @param {OpenRoll | Result} roll
 */
export function bonusDice(state, { bonus_dice: dice, seat }) {
  return dice?.slice(0, MOST_DICE).map(({ sides, face, counts, label }) => {
    const name = `${face}, a bonus ${label}${counts ? "" : ", out"}`;
    return h(
      "span.landed",
      {},
      h(
        "span.die",
        { role: "img", "aria-label": name, class: !counts && "out", style: tint(state, seat) },
        dieFace(sides, face),
        h("small", {}, "bonus"),
        h("small.muted", {}, label),
      ),
    );
  });
}

/**
 * A die that has yet to land.
 * @param {State} state
 * @param {string} seat
 * @param {number} sides
 * @param {boolean} flying
 */
export function blank(state, seat, sides, flying) {
  const props = { class: flying && "flying", style: tint(state, seat), role: "img" };
  return h("span.die.blank", { ...props, "aria-label": `A d${sides} to come` }, dieFace(sides, `d${sides}`));
}
