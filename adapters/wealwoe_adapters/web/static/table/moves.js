// Buttons for the moves that the server lists as legal. No rule is decided here.

import { THROWING } from "../vocabulary.js";
import { h } from "./dom.js";
import { form, once, submit, typedDice } from "./forms.js";
import { listed, title } from "./words.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { Command, OpenRoll, State } from "../types.js" */
/** @typedef {{ name: string, run: (event: MouseEvent) => unknown, pressed?: boolean }} DieAction */

/** These mean something else if the roll or vote has changed since it was drawn. */
const AS_SEEN = ["vote", "discard", "keep"];
const LEADING = ["throw", "add", "keep"];
const PAIRS_LISTED = 3;

/**
 * @param {Viewer} viewer
 * @param {number} roll
 */
export function movesOn(viewer, roll) {
  const isOn = (/** @type {Command} */ move) =>
    move.do === "abandon"
      ? viewer.state.throws.some((pending) => pending.throw === move.throw && pending.roll === roll)
      : "roll" in move && move.roll === roll;
  return viewer.legal.filter(isOn);
}

/**
 * @param {Viewer} viewer
 * @param {Command} move
 * @param {number[]} [faces]
 */
function play(viewer, move, faces) {
  return viewer.send({
    ...move,
    ...(AS_SEEN.includes(move.do) && { at: viewer.client.seq }),
    ...(faces && THROWING.includes(move.do) && { faces }),
  });
}

/**
 * What pressing one of a roll's dice does: discard it, or pick it as one of two to keep.
 * @param {Viewer} viewer
 * @param {OpenRoll} roll
 * @param {Command[]} moves
 * @param {number} place
 * @returns {DieAction | undefined}
 */
export function dieAction(viewer, roll, moves, place) {
  const discard = moves.find((move) => move.do === "discard" && move.die === place);
  if (discard) return { name: moveName(viewer.state, discard, roll), run: once(() => play(viewer, discard)) };
  const keeps = moves.filter((move) => move.do === "keep");
  const faces = (/** @type {number[]} */ dice) => dice.map((die) => roll.dice[die]).sort();
  const keepable = keeps.some((move) => faces(move.dice ?? []).includes(roll.dice[place]));
  if (keeps.length < 2 || !keepable || roll.discarded.includes(place)) return undefined;
  // A pick outlives dice that are added later, but not an undo that changes its own.
  const name = `picked ${roll.roll}`;
  const { die, face } = viewer.view[name] ?? {};
  const picked = face === roll.dice[die] && !roll.discarded.includes(die) ? (die ?? null) : null;
  // Not `once`: quick taps on neighbouring dice count as a double click.
  const run = () => {
    viewer.show(name, picked === null ? { die: place, face: roll.dice[place] } : null);
    if (picked === null || picked === place) return;
    // Pairs of equal faces are listed once, so the listed one may name other dice.
    const keep = keeps.find((move) => `${faces(move.dice ?? [])}` === `${faces([picked, place])}`);
    if (keep) void play(viewer, keep);
    else viewer.tell("Those two cannot be kept together.", true);
  };
  return { name: `Pick the ${roll.dice[place]}`, run, pressed: picked === place };
}

/**
 * The moves that need a button. Discards, and a long list of pairs, are left to the dice.
 * @param {Command[]} moves
 * @returns {Command[]}
 */
export function forButtons(moves) {
  const keeps = moves.filter((move) => move.do === "keep");
  const others = moves.filter((move) => move.do !== "keep" && move.do !== "discard");
  // Enter in the field for typed dice presses the first button, so those that throw lead.
  return [...others, ...(keeps.length > PAIRS_LISTED ? [{ ...keeps[0], dice: null }] : keeps)];
}

/**
 * @param {Viewer} viewer
 * @param {Command[]} moves
 * @param {OpenRoll} [roll]
 */
export function moveButtons(viewer, moves, roll) {
  if (!moves.length) return null;
  const buttons = moves.map((move) => {
    const does = JSON.stringify(move);
    const leads = LEADING.includes(move.do) || (move.do === "vote" && move.agree);
    const classes = [leads && "primary", move.do === "abandon" && "late"];
    return submit(moveName(viewer.state, move, roll), { key: does, "data-does": does, class: classes });
  });
  const throws = moves.some((move) => THROWING.includes(move.do) && move.do !== "abandon");
  return form(
    viewer,
    "Your moves",
    ({ faces }, pressed) => play(viewer, JSON.parse(pressed), faces),
    throws && typedDice(viewer),
    h("div.row", {}, buttons),
  );
}

/**
 * @param {State} state
 * @param {Command} move
 * @param {OpenRoll} [roll]
 */
export function moveName(state, move, roll) {
  const name = ownName(state, move, roll?.dice ?? []);
  return "for" in move && move.for ? `${name} for ${move.for}` : name;
}

/**
 * @param {State} state
 * @param {Command} move
 * @param {number[]} dice
 */
function ownName(state, move, dice) {
  switch (move.do) {
    case "add":
      return `Add a ${move.by === state.gm ? "Woe" : "Weal"} die${move.ground ? ` (${move.ground})` : ""}`;
    case "discard":
      return `Discard the ${move.face ?? dice[move.die ?? 0]}`;
    case "keep":
      return move.dice ? `Keep ${listed(move.dice.map((die) => dice[die]))}` : "Keep the best";
    case "portent":
      return `Use the portent ${listed(move.pair ?? [])}`;
    case "spend":
      return "Spend ten dice on a double 10";
    case "vote":
      return move.agree ? "Agree" : "Refuse";
    case "inspire":
      return "Spend inspiration";
    case "luck":
      return "Spend a luck point";
    case "close":
      return "Close the window";
    case "abandon":
      return "Abandon and throw anew";
    default:
      return title(move.do);
  }
}
