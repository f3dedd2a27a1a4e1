// Buttons for the moves that the server lists as legal. No rule is decided here.

import { THROWING } from "../vocabulary.js";
import { standIn } from "./corrections.js";
import { h } from "./dom.js";
import { button, form, once, submit } from "./forms.js";
import { ownNumbers } from "./saved.js";
import { typedDice } from "./typed.js";
import { title } from "./words.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { Move, OpenRoll } from "../types.js" */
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
  return viewer.moves.filter((move) => move.roll === roll);
}

/**
 * What plays a move, as of the record that is being drawn.
 * @param {Viewer} viewer
 * @returns {(move: Move, fields?: Record<string, any>) => unknown}
 */
function player(viewer) {
  const at = viewer.client.seq;
  return ({ command }, { faces, ...own } = {}) =>
    viewer.send({
      ...command,
      ...(command.do === "throw" && own),
      ...(AS_SEEN.includes(command.do) && { at }),
      ...(faces && THROWING.includes(command.do) && { faces }),
    });
}

/**
 * What pressing one of a roll's dice does: discard it, or pick it as one of two to keep.
 * @param {Viewer} viewer
 * @param {OpenRoll} roll
 * @param {Move[]} moves
 * @param {number} place
 * @returns {DieAction | undefined}
 */
export function dieAction(viewer, roll, moves, place) {
  const play = player(viewer);
  const discard = moves.find(({ command }) => command.do === "discard" && command.die === place);
  if (discard) return { name: discard.label, run: once(() => play(discard)) };
  const faces = (/** @type {readonly number[]} */ dice) => dice.map((die) => roll.dice[die]).sort();
  const keeps = moves.flatMap((move) =>
    move.command.do === "keep" ? [{ move, pair: faces(move.command.dice ?? []) }] : [],
  );
  const keepable = keeps.some(({ pair }) => pair.includes(roll.dice[place]));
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
    const keep = keeps.find(({ pair }) => `${pair}` === `${faces([picked, place])}`);
    if (keep) void play(keep.move);
    else viewer.tell("Those two cannot be kept together.", true);
  };
  return { name: `Pick the ${roll.dice[place]}`, run, pressed: picked === place };
}

/**
 * The moves that need a button. Discards, and a long list of pairs, are left to the dice.
 * @param {Move[]} moves
 * @returns {Move[]}
 */
export function forButtons(moves) {
  const keeps = moves.filter(({ command }) => command.do === "keep");
  const others = moves.filter(({ command }) => command.do !== "keep" && command.do !== "discard");
  const best = keeps
    .slice(0, 1)
    .map((move) => ({ ...move, command: { ...move.command, dice: null }, label: "Keep the best" }));
  // Enter in the field for typed dice presses the first button, so those that throw lead.
  return [...others, ...(keeps.length > PAIRS_LISTED ? best : keeps)];
}

/**
 * @param {Viewer} viewer
 * @param {Move[]} moves
 */
export function moveButtons(viewer, moves) {
  if (!moves.length) return null;
  const play = player(viewer);
  const buttons = moves.map(({ command, label }, place) => {
    const leads = LEADING.includes(command.do) || (command.do === "vote" && command.agree);
    const classes = [leads && "primary", command.do === "abandon" ? "late" : "fresh"];
    // A button that takes another's place is a new one, and so is deaf to a finger for a moment.
    return submit(label, { key: `${place} ${JSON.stringify(command)}`, "data-does": place, class: classes });
  });
  const throws = moves.find(({ command }) => THROWING.includes(command.do) && command.do !== "abandon");
  return form(
    viewer,
    "Your moves",
    (fields, pressed) => play(moves[Number(pressed)], fields),
    throws?.command.do === "throw" && ownNumbers(viewer, throws.roll),
    throws && typedDice(viewer, throws.command),
    h("div.row", {}, buttons),
  );
}

/**
 * What the GM can do about awaited players who are offline.
 * @param {Viewer} viewer
 * @param {readonly string[]} awaited
 * @param {OpenRoll} [roll] none for a vote
 */
export function forOffline(viewer, awaited, roll) {
  const offline = viewer.state.seats.filter(
    ({ seat, side, away }) =>
      viewer.isGm &&
      side === "party" &&
      !away &&
      awaited.includes(seat) &&
      !viewer.client.connected.includes(seat),
  );
  return offline.map(({ seat }) => {
    const move = roll && standIn(roll, seat);
    const label = move
      ? `${title(move.do)} for ${seat}`
      : `Mark ${seat} away, and ${roll ? "choose for" : "vote without"} them`;
    return h(
      "div.row",
      { key: `${label} of ${offline.length}` },
      h("span.muted", {}, `${seat} is offline.`),
      button(label, () => viewer.send(move ?? { do: "away", seat }), { class: "fresh" }),
    );
  });
}
