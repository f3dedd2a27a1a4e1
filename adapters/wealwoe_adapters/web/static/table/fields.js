// A roll's fields, from what its system declares. No system is known here by name.

import { CHOICES } from "../vocabulary.js";
import { h } from "./dom.js";
import { check, named, number, select, text } from "./forms.js";
import { title } from "./words.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { Child } from "./dom.js" */
/** @import { Life } from "./draft.js" */
/** @import { SystemView } from "../types.js" */

/**
 * Whose fields these are. `form` starts each key in the draft, and `at` each name in the command.
 * `roller` is null when every player rolls.
 * @typedef {{ system: SystemView, roller: string | null, form: string, at: string }} Place
 */

const LEVELS = { min: 0, max: 20 };
/** @type {Choice[]} */
const DEGREES = [
  ["", "The table's rules say"],
  ["false", "Pass or fail"],
  ["true", "Degrees"],
];

/**
 * The fields that a system uses and that this seat may set, apart from the DC.
 * `set` names the rare ones that hold something, since a fold may hide them.
 * @param {Viewer} viewer
 * @param {Place} place
 * @returns {{ usual: Child[], rare: Child[], set: string[] }}
 */
export function termFields(viewer, { system, roller, form, at }) {
  const { draft, state } = viewer;
  /** @type {string[]} */
  let set = [];
  /**
   * @param {typeof text} control
   * @param {string} label
   * @param {string} name
   * @param {Life} life
   * @param {Record<string, any>} [props]
   */
  const field = (control, label, name, life, { usual = control === check ? false : "", ...props } = {}) => {
    const key = `${form}${name}${props["data-item"] ?? props["data-entry"] ?? ""}`;
    const value = draft.get(key);
    const shown = name === "degrees" ? new Map(DEGREES).get(value) : value;
    if (value) set.push(value === true ? label : `${label}: ${shown}`);
    return control(label, at + name, { ...props, ...draft.bind(key, life, usual) });
  };
  const has = (/** @type {string} */ name) => system.uses.includes(name);
  const sets = (/** @type {string} */ name) => has(name) && viewer.isGm;
  const foes = roller === state.gm;
  const others = viewer.players.filter((seat) => seat !== roller);
  const chain = state.options.chain.map((n) => /** @type {Choice} */ ([`${n}`, `d${n}`]));

  const usual = [
    system.fields.map(({ name, label, type, default: first, low, high, choices }) => {
      // Two systems may each have a field of one name.
      const bound = (/** @type {string | boolean} */ value) =>
        draft.bind(`${form}${system.id} ${name}`, "roller", value);
      const path = `${at}values.${name}`;
      const control =
        type === "flag"
          ? check(label, path, { "data-kind": "flag", ...bound(!!first) })
          : type === "choice"
            ? select(label, path, named([...choices]), bound(`${first}`))
            : number(label, path, { min: low, max: high, placeholder: first, ...bound("") });
      return h("div.contents", { key: `${system.id} ${name}` }, control);
    }),
    has("formula") && field(text, "Formula", "formula", "roller", { required: true, placeholder: "2d6 + 3" }),
    has("modifier") && field(number, "Modifier", "modifier", "roller", { placeholder: "0" }),
    has("bonus") && field(text, "Bonus dice", "bonus", "roll", { placeholder: "1d4", autocapitalize: "off" }),
    has("td") &&
      !at &&
      field(among([["", "From the DC"], ...chain]), "Or target die", "td", "table", { "data-kind": "number" }),
    has("kind") && field(among(CHOICES.Kind), "Kind", "kind", "table", { usual: CHOICES.Kind[0] }),
    has("advantage") && field(number, "Advantage", "advantage", "roller", LEVELS),
    has("disadvantage") && field(number, "Disadvantage", "disadvantage", "roller", LEVELS),
    has("favorable") &&
      (viewer.isGm || state.options.player_circumstances) &&
      h(
        "div.row",
        {},
        field(check, "Favorable", "favorable", "roll"),
        field(check, "Unfavorable", "unfavorable", "roll"),
      ),
  ];
  set = [];
  const rare = [
    roller !== null && field(text, "As character", "as", "roller", { maxlength: 100, placeholder: roller }),
    system.attempts && field(text, "Damage", "damage", "roll", { placeholder: "1d8+4", autocapitalize: "off" }),
    has("degrees") && field(among(DEGREES), "Read as", "degrees", "roll", { "data-kind": "boolean" }),
    has("luck") && field(number, "Luck points", "luck", "roller", LEVELS),
    has("halfling") && field(check, "Halfling", "halfling", "roller"),
    has("evasion") && field(check, "Evasion", "evasion", "roller"),
    has("effects") &&
      CHOICES.Crit.map((crit) => field(text, `Effect: ${title(crit)}`, `effects.${crit}`, "roller")),
    sets("target") && foes && field(among([["", "Nobody"], ...named(others)]), "Target", "target", "roller"),
    sets("helpers") &&
      !foes &&
      roller !== null &&
      others.length > 0 &&
      h(
        "fieldset.row",
        { key: roller },
        h("legend", {}, "Helpers"),
        others.map((seat) => field(check, seat, "helpers", "roll", { "data-item": seat })),
      ),
    sets("features") &&
      state.seats.map(({ seat }) =>
        h(
          "div.contents",
          { key: seat },
          field(text, `${seat}'s feature`, "features", "roll", { "data-entry": seat }),
        ),
      ),
  ];
  return { usual, rare, set };
}

/** @typedef {[string, string]} Choice */

/**
 * @param {(string | Choice)[]} choices
 * @returns {typeof text}
 */
function among(choices) {
  return (label, name, props) => select(label, name, choices, props);
}

/**
 * The rules that a form is set to: the table's, until others are chosen.
 * @param {Viewer} viewer
 * @param {string} form
 */
export function rulesField(viewer, form) {
  const { draft, state, systems } = viewer;
  // A choice made under the table's old rules does not outlast them.
  const key = `${form}system at ${state.system}`;
  const system = systems.find(({ id }) => id === (draft.get(key) ?? state.system)) ?? systems[0];
  const choices = systems.map(({ id, title }) => /** @type {Choice} */ ([id, title]));
  return { system, control: select("Rules", "system", choices, draft.bind(key, "table", system.id)) };
}

/**
 * One switch, shown beside each button that rolls. `Draft.conceal` reads it, so no form does.
 * @param {Viewer} viewer
 */
export function hiddenBox({ isGm, draft }) {
  return isGm && check("Hidden roll", "", draft.bind("hidden", "roller", false));
}
