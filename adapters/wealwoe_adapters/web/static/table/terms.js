// The forms that make a roll: one's own, a call, a contest, and plain dice.

import { CHOICES, SYSTEM_FIELDS } from "../vocabulary.js";
import { h } from "./dom.js";
import { button, check, fold, form, named, number, select, submit, text, typedDice } from "./forms.js";
import { oddsChart, oddsQuestion } from "./odds.js";
import { percent, title } from "./words.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { Child } from "./dom.js" */

const QUICK_DICE = [4, 6, 8, 10, 12, 20, 100];
// No seat's name is blank, so this cannot be one.
const EVERYONE = " ";

/** @param {Viewer} viewer */
export function rollPanel(viewer) {
  const mayRoll = viewer.isGm || viewer.state.options.player_rolls;
  const { rules, portents } = viewer.state;
  const foresight = rules.startsWith("2d10") || rules === "weal-woe" || portents.length > 0;
  return [
    mayRoll ? rollForm(viewer) : h("p.muted", {}, "At this table the GM calls for rolls."),
    viewer.isGm && fold("Contest", contestForm(viewer)),
    fold("Plain dice", plainDice(viewer)),
    foresight &&
      fold(
        "Portent",
        h("p.muted", {}, "Hold a pair of d10s, to put in place of a called roll."),
        form(
          viewer,
          "Foresee",
          (fields) => viewer.send({ do: "foresee", ...fields }),
          typedDice(viewer),
          submit("Foresee"),
        ),
      ),
  ];
}

/** @param {Viewer} viewer */
function rollForm(viewer) {
  const me = viewer.seat ?? "";
  const seat = viewer.view.roller ?? (viewer.isGm ? (viewer.players[0] ?? me) : me);
  const system = systemOf(viewer, "system");
  /** @type {[string, string][]} */
  const rollers = [...named(viewer.players), [EVERYONE, "Every player"], [me, `${me} (the foes)`]];
  /** @type {Parameters<typeof form>[2]} */
  const work = async ({ seat: _, secret_dc: secret, ...terms }, pressed) => {
    if (pressed === "odds") return askOdds(viewer, "own odds", oddsQuestion(viewer, terms, seat));
    if (secret && terms.dc === undefined) return viewer.tell("Give the DC that is to be hidden.", true);
    if (secret) Object.assign(terms, { hidden_dc: terms.dc, dc: undefined });
    if (seat === me) return viewer.send({ do: "roll", ...terms });
    const present = viewer.state.seats.filter(({ side, away }) => side === "party" && !away);
    if (!present.length) return viewer.tell("No player is at the table. Invite one under Seats.", true);
    for (const name of seat === EVERYONE ? present.map((player) => player.seat) : [seat]) {
      if (!(await viewer.send({ do: "call", seat: name, ...terms }))) return false;
    }
    return true;
  };
  const { usual, rare } = termFields(viewer, system, seat, "");
  const against = SYSTEM_FIELDS[system].includes("dc");
  const odds = viewer.view["own odds"]?.odds;
  return h(
    "div.stack",
    { oninput: () => viewer.show("own odds", null) },
    form(
      viewer,
      "A roll",
      work,
      viewer.isGm && select("Who rolls", "seat", rollers, { value: seat, onchange: remember(viewer, "roller") }),
      text("For what", "label", { placeholder: "Climb the wall", "data-once": true }),
      against && number(system === "actlite" ? "Score" : "DC", "dc"),
      usual,
      fold(
        "More",
        h(
          "div.fields",
          {},
          systemField(viewer, "system"),
          rare,
          viewer.isGm && check("Hidden roll", "hidden"),
          viewer.isGm && against && system !== "dice-chain" && check("Hidden DC", "secret_dc"),
        ),
      ),
      seat === me && typedDice(viewer),
      h(
        "div.row",
        {},
        submit(seat === me ? "Roll" : "Call for the roll", { class: "primary" }),
        oddsSubmit(),
      ),
    ),
    odds && oddsChart(odds, system === "weal-woe" ? "Before any die is added." : undefined),
  );
}

/** @param {Viewer} viewer */
function contestForm(viewer) {
  const system = systemOf(viewer, "contest system");
  const seats = [...viewer.players, viewer.state.gm];
  const sides = [
    ["first", seats[0]],
    ["second", viewer.state.gm],
  ].map(([place, usually]) => {
    const seat = viewer.view[place] ?? usually;
    const { usual, rare } = termFields(viewer, system, seat, `${place}.`);
    return h(
      "fieldset.fields",
      {},
      h("legend", {}, title(place)),
      select("Seat", `${place}.seat`, named(seats), { value: seat, onchange: remember(viewer, place) }),
      text("For what", `${place}.label`),
      usual,
      fold("More", h("div.fields", {}, rare)),
    );
  });
  /** @type {Parameters<typeof form>[2]} */
  const work = ({ first, second, tie }, pressed) => {
    [first, second] = [first, second].map((terms) => ({ ...terms, system }));
    if (pressed !== "odds") return viewer.send({ do: "contest", first, second, tie });
    const { ask, shift, ...against } = oddsQuestion(viewer, second, second.seat);
    return askOdds(viewer, "contest odds", { ...oddsQuestion(viewer, first, first.seat), against, tie });
  };
  const winner = Object.entries(viewer.view["contest odds"]?.odds.winner ?? {});
  return h(
    "div.stack",
    { oninput: () => viewer.show("contest odds", null) },
    form(
      viewer,
      "A contest",
      work,
      systemField(viewer, "contest system"),
      select("A tie goes to", "tie", [["", "As the rules say"], ...CHOICES.Tie]),
      sides,
      h("div.row", {}, submit("Call the contest"), oddsSubmit()),
    ),
    h(
      "p",
      { role: "status" },
      winner.map(([side, chance]) => `${title(side)} ${percent(chance)}`).join(" · "),
    ),
  );
}

/** @param {Viewer} viewer */
function plainDice(viewer) {
  return [
    h(
      "div.row",
      {},
      QUICK_DICE.map((n) => button(`d${n}`, () => viewer.send({ do: "dice", formula: `1d${n}` }))),
    ),
    form(
      viewer,
      "Plain dice",
      (fields) => viewer.send({ do: "dice", ...fields }),
      text("Formula", "formula", { required: true, placeholder: "2d6 + 3", autocapitalize: "off" }),
      text("For what", "label", { "data-once": true }),
      typedDice(viewer),
      viewer.isGm && check("Hidden roll", "hidden"),
      submit("Throw the dice"),
    ),
  ];
}

/**
 * The fields that a system uses and that this seat may set, apart from the DC.
 * @param {Viewer} viewer
 * @param {string} system
 * @param {string} roller
 * @param {string} at what each field's name starts with
 * @returns {{ usual: Child[], rare: Child[] }}
 */
function termFields(viewer, system, roller, at) {
  const has = (/** @type {string} */ name) => SYSTEM_FIELDS[system].includes(name);
  const sets = (/** @type {string} */ name) => has(name) && viewer.isGm;
  const levels = { min: 0, max: 20 };
  const foes = roller === viewer.state.gm;
  const others = viewer.players.filter((seat) => seat !== roller);
  const chain = viewer.state.options.chain.map((n) => /** @type {[string, string]} */ ([`${n}`, `d${n}`]));
  const helpers = others.map((seat) => check(seat, `${at}helpers`, { "data-item": seat, "data-once": true }));
  const feature = (/** @type {{ seat: string }} */ { seat }) =>
    h(
      "div.contents",
      { key: seat },
      text(`${seat}'s feature`, `${at}features`, { "data-entry": seat, "data-once": true }),
    );
  return {
    usual: [
      has("formula") && text("Formula", `${at}formula`, { required: true, placeholder: "2d6 + 3" }),
      has("modifier") && number("Modifier", `${at}modifier`, { placeholder: "0" }),
      has("td") &&
        !at &&
        select("Or target die", "td", [["", "From the DC"], ...chain], { "data-kind": "number" }),
      has("kind") && select("Kind", `${at}kind`, CHOICES.Kind),
      has("advantage") && number("Advantage", `${at}advantage`, levels),
      has("disadvantage") && number("Disadvantage", `${at}disadvantage`, levels),
      sets("favorable") &&
        h(
          "div.row",
          {},
          check("Favorable", `${at}favorable`, { "data-once": true }),
          check("Unfavorable", `${at}unfavorable`, { "data-once": true }),
        ),
    ],
    rare: [
      roller !== EVERYONE && text("As character", `${at}as`, { maxlength: 100, placeholder: roller }),
      has("luck") && number("Luck points", `${at}luck`, levels),
      has("halfling") && check("Halfling", `${at}halfling`),
      has("evasion") && check("Evasion", `${at}evasion`),
      has("effects") && CHOICES.Crit.map((crit) => text(`Effect: ${title(crit)}`, `${at}effects.${crit}`)),
      sets("target") && foes && select("Target", `${at}target`, [["", "Nobody"], ...named(others)]),
      sets("helpers") &&
        !foes &&
        roller !== EVERYONE &&
        others.length > 0 &&
        h("fieldset.row", { key: roller }, h("legend", {}, "Helpers"), helpers),
      sets("features") && viewer.state.seats.map(feature),
    ],
  };
}

/**
 * @param {Viewer} viewer
 * @param {string} name
 * @returns {string}
 */
function systemOf(viewer, name) {
  return viewer.view[name] ?? viewer.state.rules.replace("-simple", "");
}

/**
 * @param {Viewer} viewer
 * @param {string} name
 */
function systemField(viewer, name) {
  return select("Rules", "system", CHOICES.SystemName, {
    value: systemOf(viewer, name),
    onchange: remember(viewer, name),
  });
}

/**
 * @param {Viewer} viewer
 * @param {string} name
 */
function remember(viewer, name) {
  return (/** @type {Event} */ { target }) =>
    viewer.show(name, /** @type {HTMLSelectElement} */ (target).value);
}

function oddsSubmit() {
  return submit("Odds", { "data-does": "odds" });
}

/**
 * It gives nothing back, so that the form is kept for the roll itself.
 * @param {Viewer} viewer
 * @param {string} name
 * @param {{ ask: string, [field: string]: unknown }} question
 */
async function askOdds(viewer, name, question) {
  const reply = await viewer.ask(name, question);
  if (reply) viewer.show(name, reply);
}
