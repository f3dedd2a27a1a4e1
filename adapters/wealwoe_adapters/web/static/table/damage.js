// Damage, on the card of the attack or the saves that it is for.

import { h } from "./dom.js";
import { hiddenBox } from "./fields.js";
import { commandForm, fold, text } from "./forms.js";
import { moveButtons, movesOn } from "./moves.js";
import { typedDice } from "./typed.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { Result, State } from "../types.js" */

/**
 * What a roll of damage is for, or what came of an attack or a save.
 * @param {State} state
 * @param {number} number
 */
export function damageLine(state, number) {
  const damage = state.damage.find(({ roll, of }) => roll === number || of.includes(number));
  return damage && h("p.damage", {}, damage.roll === number ? damage.tag : damage.text);
}

/**
 * A button where the damage is known, and otherwise a form to give it.
 * @param {Viewer} viewer
 * @param {Result[]} results a card's
 * @param {boolean} isGroup
 */
export function damageControls(viewer, results, isGroup = false) {
  const volley = isGroup && results[0]?.kind === "attack";
  // The table goes by what is public, but the GM can see which of a volley missed.
  const missed = (/** @type {Result} */ { roll }) =>
    viewer.state.secrets?.some((secret) => secret.roll === roll && "good" in secret && secret.good === false);
  const targets = results.filter((result) => !(volley && missed(result)));
  const moves = targets.flatMap(({ roll, as }) =>
    movesOn(viewer, roll).map((move) => (volley ? { ...move, label: `${as}: ${move.label}` } : move)),
  );
  if (moves.length) return [moveButtons(viewer, moves), hiddenNote(viewer)];
  const due = targets.find((result) => mayThrow(viewer, result, isGroup));
  if (!due) return null;
  const order = { do: "damage", roll: due.roll };
  const formula = { required: !due.damage, placeholder: due.damage ?? "1d8+4", autocapitalize: "off" };
  return fold(
    volley ? `Damage by ${due.as}` : "Damage",
    commandForm(
      viewer,
      "Throw damage",
      order,
      text("Damage dice", "formula", formula),
      viewer.isGm && h("div.row", {}, hiddenBox(viewer)),
      typedDice(viewer, order),
    ),
  );
}

/**
 * Only whether to offer the form. The table decides.
 * @param {Viewer} viewer
 * @param {Result} result
 * @param {boolean} isGroup
 */
function mayThrow({ seat, isGm, state }, result, isGroup) {
  if (!seat || state.damage.some(({ of }) => of.includes(result.roll))) return false;
  if (result.kind === "attack") return (result.side === "foes" ? isGm : result.seat === seat) && result.good !== false;
  return result.kind === "save" && (isGm || (isGroup && result.side === "foes"));
}

/** @param {Viewer} viewer */
function hiddenNote({ draft }) {
  return draft.get("hidden") && h("p.muted", {}, "“Hidden roll” is ticked, so the damage will be hidden.");
}
