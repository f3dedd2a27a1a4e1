// A character's saved rolls, where a roll is made, and what a called player brings to a throw.

import { h } from "./dom.js";
import { check, named, number, select, submit } from "./forms.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { CharacterView } from "../types.js" */
/** @typedef {Record<string, any>} Fields */

const USE = "use ";

/**
 * The characters whose rolls are on offer: the one that is chosen, or every player's first.
 * @param {Viewer} viewer
 * @param {string | null} roller null when every player rolls
 * @returns {CharacterView[]}
 */
function offered({ state, draft, players }, roller) {
  const of = (/** @type {string} */ seat) => state.characters.filter((each) => each.seat === seat && each.name);
  if (roller === null) return players.flatMap((seat) => of(seat).slice(0, 1));
  const typed = draft.get("roll as")?.trim().toLowerCase();
  const found = typed ? [...of(roller), ...state.characters].find(({ name }) => name.toLowerCase() === typed) : of(roller)[0];
  return found ? [found] : [];
}

/**
 * A button for each saved roll. It comes after the form's own, which is the one that Enter presses.
 * @param {Viewer} viewer
 * @param {string | null} roller
 */
export function savedRolls(viewer, roller) {
  const { draft, state } = viewer;
  const own = state.characters.filter(({ seat, name }) => seat === roller && name).map(({ name }) => name);
  const characters = offered(viewer, roller);
  const rolls = new Map(characters.flatMap(({ rolls }) => rolls).map((roll) => [roll.name.toLowerCase(), roll]));
  if (!rolls.size && own.length < 2) return null;
  const buttons = [...rolls.values()].map(({ name, text }) =>
    submit(name, { key: name, "data-does": USE + name, formnovalidate: true, title: roller !== null && text }),
  );
  return h(
    "fieldset.row",
    {},
    h("legend", {}, roller !== null && characters[0] ? `Or one of ${characters[0].name}'s rolls` : "Or a saved roll"),
    own.length > 1 &&
      select("Character", "", named(own), { ...draft.bind("roll as", "roller"), value: characters[0]?.name ?? "" }),
    buttons,
  );
}

/**
 * A seat's fields for the roll, given which of the form's buttons was pressed.
 * @param {Viewer} viewer
 * @param {Fields} terms
 * @param {string} pressed
 * @param {string} seat
 * @param {string | null} roller
 * @returns {Fields}
 */
export function withSaved(viewer, terms, pressed, seat, roller) {
  if (!pressed.startsWith(USE)) return terms;
  const use = pressed.slice(USE.length);
  const rollOf = (/** @type {CharacterView} */ { rolls }) =>
    rolls.find(({ name }) => name.toLowerCase() === use.toLowerCase())?.roll;
  const characters = offered(viewer, roller);
  const character = characters.find((each) => (roller !== null || each.seat === seat) && rollOf(each));
  // The form always has these, and what an earlier roll left in it must not overrule a saved one.
  const { kind, system, modifier, damage, values, ...rest } = terms;
  const fresh = (/** @type {string} */ key) => viewer.draft.isFresh(`roll ${key}`);
  const given = {
    ...rest,
    ...(system !== viewer.state.system && { system }),
    ...Object.fromEntries(Object.entries({ kind, modifier, damage }).filter(([name]) => fresh(name))),
    values: Object.fromEntries(Object.entries(values ?? {}).filter(([name]) => fresh(`${system} ${name}`))),
  };
  if (!character) return { label: use, kind: characters.map(rollOf).find(Boolean)?.kind, ...given };
  if (rollOf(character)?.formula) return { as: character.name, use, label: terms.label, faces: terms.faces };
  return { ...given, as: character.name, use };
}

/**
 * The fields of a throw that the call left to its roller.
 * @param {Viewer} viewer
 * @param {number | null} called the roll's number
 */
export function ownNumbers(viewer, called) {
  const { state } = viewer;
  const roll = state.open.find((each) => each.roll === called);
  if (!roll) return null;
  const rolls = state.characters.find(({ name, hidden }) => name === roll.as && !hidden)?.rolls ?? [];
  const saved = rolls.filter(({ roll }) => !roll.formula).map(({ name }) => name);
  const marks = state.options.player_circumstances && roll.side === "party" && viewer.system(roll.system)?.uses.includes("favorable");
  return [
    roll.modifier_open && saved.length > 0 && select("Saved roll", "use", [["", "None"], ...named(saved)]),
    roll.modifier_open && number("Your modifier", "modifier", { placeholder: "0" }),
    marks &&
      h(
        "div.row",
        {},
        !roll.favorable && check("Favorable", "favorable"),
        !roll.unfavorable && check("Unfavorable", "unfavorable"),
      ),
  ];
}

/**
 * A player's default, whose traits count in a roll's odds.
 * @param {Viewer} viewer
 * @param {string} seat
 */
export function onlyCharacter({ state }, seat) {
  const own = state.characters.filter((character) => character.seat === seat);
  return own.length === 1 && seat !== state.gm ? own[0].name : undefined;
}
