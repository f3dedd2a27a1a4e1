// The GM's panel: the scene, the clock, and mending mistakes.

import { CHOICES } from "../vocabulary.js";
import { h } from "./dom.js";
import {
  button,
  check,
  commandForm,
  fold,
  form,
  named,
  number,
  select,
  submit,
  text,
  typedDice,
} from "./forms.js";

/** @import { Viewer } from "./viewer.js" */

/** @param {Viewer} viewer */
export function gmPanel(viewer) {
  const { secrets = [] } = viewer.state;
  return [
    h(
      "div.row",
      {},
      button("Short rest", () => viewer.send({ do: "rest" })),
      button("Long rest", () => viewer.send({ do: "rest", long: true })),
      button("End the encounter", () => viewer.send({ do: "end-encounter" })),
      secrets.length > 0 && button("Reveal all", () => viewer.send({ do: "reveal" })),
    ),
    fold("Turns and inspiration", characters(viewer)),
    fold("Clock and timers", clock(viewer)),
    fold("Travel and encounters", encounters(viewer)),
    fold("Features", features(viewer)),
    fold("Corrections", corrections(viewer)),
  ];
}

/** @param {Viewer} viewer */
function characters(viewer) {
  const { open, results } = viewer.state;
  const names = new Set([...viewer.players, ...[...open, ...results].map((roll) => roll.as)]);
  const character = { required: true, maxlength: 100, list: "characters", "data-once": true };
  return [
    h(
      "datalist",
      { id: "characters" },
      [...names].map((value) => h("option", { key: value, value })),
    ),
    commandForm(viewer, "Start the turn", { do: "turn" }, text("Whose turn", "of", character)),
    commandForm(viewer, "Award inspiration", { do: "award" }, text("Inspire", "to", character)),
  ];
}

/** @param {Viewer} viewer */
function clock(viewer) {
  const timers = Object.keys(viewer.state.clock.timers);
  return [
    commandForm(viewer, "Pass a turn", { do: "tick" }, typedDice(viewer), check("Resting", "resting")),
    commandForm(
      viewer,
      "Set the timer",
      { do: "timer" },
      text("Timer", "name", { required: true, maxlength: 100, placeholder: "Torch", "data-once": true }),
      number("Turns", "turns", { required: true, min: 1 }),
    ),
    h(
      "div.row",
      {},
      timers.map((name) => button(`End ${name}`, () => viewer.send({ do: "timer", name, turns: 0 }))),
    ),
  ];
}

/** @param {Viewer} viewer */
function encounters(viewer) {
  const { table } = viewer.state.clock;
  const entries = h("textarea", {
    name: "entries",
    rows: 4,
    "data-kind": "lines",
    value: table?.entries.join("\n") ?? "",
  });
  return [
    commandForm(
      viewer,
      "Cross a hex",
      { do: "travel" },
      select("Terrain", "terrain", CHOICES.Terrain),
      check("By road", "road"),
      typedDice(viewer),
    ),
    h("p.muted", {}, "A check is 1 on a d6, or a d20 with any one of these."),
    commandForm(
      viewer,
      "Check for an encounter",
      { do: "encounter-check" },
      select("Population", "population", [["", "None"], ...CHOICES.Population]),
      select(
        "Bands",
        "bands",
        [
          ["", "Five"],
          ["3", "Three"],
        ],
        { "data-kind": "number" },
      ),
      number("Modifier", "modifier"),
      number("People", "people", { min: 0 }),
      check("Roll the hex's size", "hex"),
      typedDice(viewer),
    ),
    commandForm(
      viewer,
      "Set the encounter table",
      { do: "encounter-table", entries: [] },
      h("label.field.whole", {}, h("span", {}, "Encounters, one a line. Every seat can read them."), entries),
      number("Die", "die", { min: 1 }),
    ),
    table && commandForm(viewer, "Roll on the encounter table", { do: "encounter" }, typedDice(viewer)),
  ];
}

/** @param {Viewer} viewer */
function features(viewer) {
  const { seats, grants } = viewer.state;
  const revoke = (/** @type {{ seat: string, feature: string }} */ { seat, feature }) =>
    button(`Revoke ${seat}'s ${feature}`, () => viewer.send({ do: "revoke", seat, feature }));
  return [
    commandForm(
      viewer,
      "Grant",
      { do: "grant" },
      select("Seat", "seat", named(seats.map(({ seat }) => seat))),
      text("Feature", "feature", { required: true, maxlength: 100, "data-once": true }),
      select("Adds to", "on", [
        ["own", "Its own rolls"],
        ["side", "Its side's rolls"],
        ["any", "Any roll"],
      ]),
    ),
    h("div.row", {}, grants.map(revoke)),
  ];
}

/** @param {Viewer} viewer */
function corrections(viewer) {
  const { open, results, undos, weal } = viewer.state;
  const reason = () => text("Reason", "reason", { required: true, "data-once": true });
  const choices = (/** @type {{ roll: number, as: string, label: string }[]} */ rolls) =>
    rolls.map(
      (roll) => /** @type {[string, string]} */ ([`${roll.roll}`, `#${roll.roll} ${roll.as} ${roll.label}`]),
    );
  const numbered = { "data-kind": "number" };
  const amendable = choices([...open, ...[...results].reverse()]);
  const waits = open.flatMap(({ roll, phase, waiting_on: on }) => {
    const move = phase === "called" ? "throw" : phase === "adding" ? "pass" : null;
    return move ? on.filter((seat) => seat !== viewer.seat).map((seat) => ({ do: move, roll, for: seat })) : [];
  });
  return [
    h("p.muted", {}, "Each correction stays in the log, with its reason."),
    undos > 0 &&
      form(
        viewer,
        "Undo",
        (fields) => viewer.send({ do: "undo", at: viewer.client.seq, ...fields }),
        reason(),
        submit("Undo the last command"),
      ),
    commandForm(
      viewer,
      "Set the pools",
      { do: "adjust" },
      number("Weal", "weal", { required: true, min: 0, max: 10, placeholder: weal }),
      reason(),
    ),
    amendable.length > 0 &&
      commandForm(
        viewer,
        "Amend the roll",
        { do: "amend" },
        select("Roll", "roll", amendable, numbered),
        number("New DC", "dc", { "data-once": true }),
        number("New modifier", "modifier", { "data-once": true }),
        reason(),
      ),
    open
      .filter((roll) => roll.phase === "called" && roll.helpers?.length)
      .map((roll) =>
        h(
          "div",
          { key: `${roll.roll} ${roll.helpers}` },
          commandForm(
            viewer,
            `Amend the helpers of #${roll.roll}`,
            { do: "amend", roll: roll.roll, helpers: [] },
            h(
              "div.row",
              {},
              roll.helpers?.map((seat) => check(seat, "helpers", { "data-item": seat, checked: true })),
            ),
            reason(),
          ),
        ),
      ),
    open.length > 0 &&
      commandForm(
        viewer,
        "Cancel the roll",
        { do: "cancel" },
        select("Roll", "roll", choices(open), numbered),
        reason(),
      ),
    h(
      "div.row",
      {},
      waits.map((move) =>
        button(`#${move.roll}: ${move.do} for ${move.for}`, () => viewer.send(move), {
          key: JSON.stringify(move),
        }),
      ),
    ),
  ];
}
