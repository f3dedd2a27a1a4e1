// The table's characters: making and changing them, and carrying them in a spreadsheet.

import { CHOICES } from "../vocabulary.js";
import { h } from "./dom.js";
import { button, check, fold, form, named, number, select, submit, text } from "./forms.js";
import { pasted, saveParty } from "./spreadsheet.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { CharacterView } from "../types.js" */

const NAME = { required: true, maxlength: 100 };
const FLAG = { "data-kind": "flag" };

/** @param {Viewer} viewer */
export function partyPanel(viewer) {
  const { characters } = viewer.state;
  return [
    !characters.length && h("p.muted", {}, "A character keeps its modifiers, so that a roll is one tap."),
    characters.map((character) => h("div", { key: character.number }, sheet(viewer, character))),
    fold("New character", newCharacter(viewer)),
    fold("From a spreadsheet", pasted(viewer)),
    characters.length > 0 && h("div.row", {}, button("Save the party", () => saveParty(viewer))),
  ];
}

/**
 * @param {Viewer} viewer
 * @param {CharacterView} character
 */
function sheet(viewer, character) {
  const { number, seat, hidden, rolls, traits } = character;
  const name = character.name || "Lost with the table's secrets";
  const mine = viewer.isGm || seat === viewer.seat;
  const change = (/** @type {object} */ fields) => viewer.send({ do: "character", number, ...fields });
  const tags = [seat, ...(hidden ? ["Hidden"] : []), ...traits].map((tag) => [" ", h("span.tag", {}, tag)]);
  const edit = (/** @type {CharacterView["rolls"][number]} */ roll) => viewer.show(`saved ${number}`, roll);
  const rows = rolls.map((roll) =>
    h(
      "div.row",
      { key: roll.name },
      h("span", {}, h("strong", {}, roll.name), ` ${roll.text}`),
      mine && [
        button("Change", () => edit(roll), { class: "quiet", "aria-label": `Change ${roll.name}` }),
        button("Drop", () => change({ rolls: { [roll.name]: null } }), { class: "quiet", "aria-label": `Drop ${roll.name}` }),
      ],
    ),
  );
  return fold(
    [h("span", {}, name), tags],
    rows,
    mine && character.name && [rollForm(viewer, character, change), traitsForm(viewer, character, change)],
    mine && h("div.row", {}, button(`Remove ${character.name || "it"}`, () => change({ remove: true }))),
  );
}

/**
 * @param {Viewer} viewer
 * @param {CharacterView} character
 * @param {(fields: object) => Promise<unknown>} change
 */
function rollForm(viewer, character, change) {
  const key = `saved ${character.number}`;
  const { name: old, roll: was = {} } = viewer.view[key] ?? {};
  const field = (/** @type {string} */ name) => ({ value: `${was[name] ?? ""}`, "data-once": true });
  const dice = { autocapitalize: "off", maxlength: 200 };
  /** @type {Parameters<typeof form>[2]} */
  const work = async ({ name, kind, modifier, damage, formula }) => {
    // What this form does not show, such as advantage, stays as it was.
    const done = await change({ rolls: { [name]: { ...was, kind, modifier, damage, formula } } });
    if (done) viewer.show(key, null);
    return done;
  };
  return h(
    "div",
    { key: old ?? "" },
    form(
      viewer,
      `A roll of ${character.name}'s`,
      work,
      text("Roll", "name", { ...NAME, placeholder: "rapier", value: old ?? "", "data-once": true }),
      select("Kind", "kind", CHOICES.Kind, { value: was.kind ?? CHOICES.Kind[0] }),
      number("Modifier", "modifier", { placeholder: "0", ...field("modifier") }),
      text("Damage", "damage", { placeholder: "1d8+4", ...dice, ...field("damage") }),
      text("Or plain dice", "formula", { placeholder: "8d6", ...dice, ...field("formula") }),
      submit("Save the roll"),
    ),
  );
}

/**
 * @param {Viewer} viewer
 * @param {CharacterView} character
 * @param {(fields: object) => Promise<unknown>} change
 */
function traitsForm(viewer, character, change) {
  /** @type {Parameters<typeof form>[2]} */
  const work = ({ luck = 0, features = "", ...fields }) => {
    const each = `${features}`.split(";").map((feature) => feature.trim());
    return change({ ...fields, luck, features: each.filter(Boolean) });
  };
  return form(
    viewer,
    `${character.name}'s traits`,
    work,
    text("Name", "rename", { ...NAME, value: character.name }),
    owner(viewer, character),
    number("Luck points", "luck", { min: 0, max: 20, value: `${character.luck}` }),
    text("Weal features", "features", { placeholder: "Bless; Lucky charm", value: character.features.join("; ") }),
    h(
      "div.row",
      {},
      check("Halfling", "halfling", { ...FLAG, checked: character.halfling }),
      check("Evasion", "evasion", { ...FLAG, checked: character.evasion }),
    ),
    submit("Save the traits"),
  );
}

/**
 * @param {Viewer} viewer
 * @param {CharacterView} [character]
 */
function owner({ isGm, state, players }, character) {
  const gm = state.gm ?? "";
  const seats = [...new Set([gm, ...players, character?.seat ?? gm])];
  return (
    isGm && [
      select("Played by", "seat", named(seats), { value: character?.seat ?? gm }),
      check("Keep from the players", "hidden", { ...FLAG, checked: character?.hidden ?? false }),
    ]
  );
}

/** @param {Viewer} viewer */
function newCharacter(viewer) {
  /** @type {Parameters<typeof form>[2]} */
  const work = (fields) => {
    // The command would change that one, and could show it to the players.
    const taken = viewer.state.characters.some(({ name }) => name.toLowerCase() === fields.name?.toLowerCase());
    return taken ? viewer.tell(`There is already a ${fields.name}.`, true) : viewer.send({ do: "character", ...fields });
  };
  const name = text("Name", "name", { ...NAME, "data-once": true });
  return form(viewer, "Make the character", work, name, owner(viewer), submit("Make the character"));
}
