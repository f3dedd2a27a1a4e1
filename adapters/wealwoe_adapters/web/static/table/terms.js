// The forms that make a roll: one's own, a call, a contest, and plain dice.

import { CHOICES } from "../vocabulary.js";
import { h } from "./dom.js";
import { hiddenBox, rulesField, termFields } from "./fields.js";
import { button, check, commandForm, fold, form, named, number, select, submit, text } from "./forms.js";
import { groupFields, included, present } from "./groups.js";
import { oddsChart, oddsQuestion } from "./odds.js";
import { onlyCharacter, savedRolls, withSaved } from "./saved.js";
import { typedDice } from "./typed.js";
import { percent, title } from "./words.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { Order } from "./draft.js" */

const QUICK_DICE = [4, 6, 8, 10, 12, 20, 100];
// No seat's name is blank, so this cannot be one.
const EVERYONE = " ";

/** @param {Viewer} viewer */
export function rollPanel(viewer) {
  const { state } = viewer;
  const mayRoll = viewer.isGm || state.options.player_rolls;
  const foresee = { do: "foresee" };
  return [
    mayRoll ? rollForm(viewer) : h("p.muted", {}, "At this table the GM calls for rolls."),
    viewer.isGm && fold("Contest", contestForm(viewer)),
    fold("Plain dice", plainDice(viewer)),
    (viewer.system(state.system)?.doubles || state.portents.length > 0) &&
      fold(
        "Portent",
        h("p.muted", {}, "Hold a pair of d10s, to put in place of a called roll. Every seat sees them."),
        commandForm(viewer, "Foresee", foresee, typedDice(viewer, foresee)),
      ),
    fold("Alerts", viewer.attention.box()),
  ];
}

/** @param {Viewer} viewer */
function rollForm(viewer) {
  const { draft } = viewer;
  const me = viewer.seat ?? "";
  const seat = draft.get("roller") ?? (viewer.isGm ? (viewer.players[0] ?? me) : me);
  const { system, control } = rulesField(viewer, "roll ");
  const against = system.uses.includes("dc");
  /** @type {[string, string][]} */
  const rollers = [...named(viewer.players), [EVERYONE, "Every player"], [me, `${me} (the foes)`], ...gone(viewer, seat)];

  const choose = (/** @type {Event} */ { target }) => {
    const wasHidden = draft.get("hidden");
    draft.newRoller((key) => key.startsWith("roll ") || key === "hidden");
    draft.set("roller", /** @type {HTMLSelectElement} */ (target).value);
    if (wasHidden && !draft.get("hidden")) viewer.tell("The last roll was hidden. This one is in the open.");
  };
  /** @type {Parameters<typeof form>[2]} */
  const work = async ({ count, ...terms }, pressed) => {
    if (pressed === "odds") return askOdds(viewer, "own odds", { ...oddsQuestion(viewer, terms, seat), as: terms.as ?? onlyCharacter(viewer, seat) });
    if (against && draft.get("hidden_dc") && terms.dc === undefined) {
      return viewer.tell("Give the DC that is to be hidden.", true);
    }
    const called = seat === EVERYONE ? included(viewer) : [seat];
    if (seat !== me && !present(viewer.state).length) {
      return viewer.tell("No player is at the table. Invite one under Seats.", true);
    }
    if (!called.length) return viewer.tell("Tick at least one player.", true);
    draft.set("roller", seat);
    const own = called.map((name) => withSaved(viewer, terms, pressed, name, roller));
    if (seat === me) return roll(viewer, "roll ", { do: "roll", ...own[0], ...(count > 1 && { count }) });
    if (called.length === 1) return roll(viewer, "roll ", { do: "call", seat: called[0], ...own[0] });
    // The table fills in each seat's own character.
    const { as, ...shared } = own.find(({ use }) => use) ?? own[0];
    return roll(viewer, "roll ", { do: "call", seats: called, ...shared });
  };

  const roller = seat === EVERYONE ? null : seat;
  const { usual, rare, set } = termFields(viewer, { system, roller, form: "roll ", at: "" });
  if (system.id !== viewer.state.system) set.unshift(system.title);
  const odds = viewer.view["own odds"]?.odds;
  return h(
    "div.stack",
    { oninput: () => viewer.show("own odds", null) },
    form(
      viewer,
      "A roll",
      work,
      viewer.isGm && select("Who rolls", "", rollers, { value: seat, oninput: choose }),
      viewer.isGm && groupFields(viewer, roller),
      text("For what", "label", { placeholder: "Climb the wall", ...draft.bind("roll label", "roll") }),
      against && number(system.dc_label, "dc", draft.bind("roll dc", "table")),
      usual,
      more(set, control, rare),
      viewer.isGm &&
        h(
          "div.row",
          {},
          hiddenBox(viewer),
          against && check("Hidden DC", "", draft.bind("hidden_dc", "table", false)),
        ),
      seat === me && typedDice(viewer, { do: "roll" }),
      h("div.row", {}, submit(seat === me ? "Roll" : "Call for the roll", { class: "primary" }), oddsSubmit()),
      savedRolls(viewer, roller),
    ),
    odds && oddsChart(odds, system),
  );
}

/** @param {Viewer} viewer */
function contestForm(viewer) {
  const { draft, state } = viewer;
  const { system, control } = rulesField(viewer, "contest ");
  const seats = [...viewer.players, state.gm];
  const sides = Object.entries({ first: seats[0], second: state.gm }).map(([place, usually]) => {
    const form = `contest ${place} `;
    const roller = draft.get(`${form}seat`) ?? usually;
    const choose = (/** @type {Event} */ { target }) => {
      draft.newRoller((key) => key.startsWith(form));
      draft.set(`${form}seat`, /** @type {HTMLSelectElement} */ (target).value);
    };
    const { usual, rare, set } = termFields(viewer, { system, roller, form, at: `${place}.` });
    return h(
      "fieldset.fields",
      {},
      h("legend", {}, title(place)),
      select("Seat", `${place}.seat`, [...named(seats), ...gone(viewer, roller)], { value: roller, oninput: choose }),
      text("For what", `${place}.label`, draft.bind(`${form}label`, "roll")),
      usual,
      more(set, rare),
    );
  });
  /** @type {Parameters<typeof form>[2]} */
  const work = ({ first, second, tie }, pressed) => {
    [first, second] = [first, second].map((terms) => ({ ...terms, system: system.id }));
    if (pressed !== "odds") return roll(viewer, "contest ", { do: "contest", first, second, tie });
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
      control,
      select("A tie goes to", "tie", [["", "As the rules say"], ...CHOICES.Tie]),
      sides,
      h("div.row", {}, hiddenBox(viewer)),
      h("div.row", {}, submit("Call the contest"), oddsSubmit()),
    ),
    h("p", { role: "status" }, winner.map(([side, chance]) => `${title(side)} ${percent(chance)}`).join(" · ")),
  );
}

/**
 * A chosen seat that has left stays in its list, which would otherwise show somebody else.
 * @param {Viewer} viewer
 * @param {string} seat
 * @returns {[string, string][]}
 */
function gone({ state }, seat) {
  return seat === EVERYONE || state.seats.some((each) => each.seat === seat) ? [] : [[seat, `${seat} (has left)`]];
}

/** @param {Viewer} viewer */
function plainDice(viewer) {
  const { draft } = viewer;
  const dice = (/** @type {object} */ fields) => roll(viewer, "dice ", { do: "dice", formula: "", ...fields });
  const quick = (/** @type {number} */ sides) =>
    button(`d${sides}`, () => dice({ formula: `1d${sides}`, label: draft.get("dice label")?.trim(), as: draft.get("dice as")?.trim() || undefined }));
  return form(
    viewer,
    "Plain dice",
    dice,
    h("div.row", {}, hiddenBox(viewer)),
    h("div.row.quick", {}, QUICK_DICE.map(quick)),
    text("Formula", "formula", { required: true, placeholder: "2d6 + 3", autocapitalize: "off" }),
    text("For what", "label", draft.bind("dice label", "roll")),
    text("As character", "as", { maxlength: 100, ...draft.bind("dice as", "roller") }),
    typedDice(viewer, { do: "dice" }),
    submit("Throw the dice"),
  );
}

/**
 * @param {Viewer} viewer
 * @param {string} form
 * @param {Order} order
 */
async function roll(viewer, form, order) {
  const rolled = viewer.draft.rolling(form);
  const sent = await viewer.send(order);
  if (sent) rolled();
  return sent;
}

/**
 * A fold that says what is set inside it.
 * @param {string[]} set
 * @param {...import("./dom.js").Child} fields
 */
function more(set, ...fields) {
  return fold(
    [h("span", {}, "More"), set.map((what) => [" ", h("span.tag", {}, what)])],
    h("div.fields", {}, fields),
  );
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
