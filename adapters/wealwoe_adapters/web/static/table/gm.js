// The GM's panel: the scene, the clock, and mending mistakes.

import { CHOICES } from "../vocabulary.js";
import { corrections } from "./corrections.js";
import { h } from "./dom.js";
import { button, check, commandForm, fold, named, number, select, text } from "./forms.js";
import { initiativeForm } from "./initiative.js";
import { optionsForm } from "./options.js";
import { clockBox, revealClock } from "./secrets.js";
import { typedDice } from "./typed.js";
import { listed } from "./words.js";

/** @import { Viewer } from "./viewer.js" */

/** @param {Viewer} viewer */
export function gmPanel(viewer) {
  return [
    h(
      "div.row",
      {},
      button("Short rest", () => viewer.send({ do: "rest" })),
      button("Long rest", () => viewer.send({ do: "rest", long: true })),
      button("End the encounter", () => viewer.send({ do: "end-encounter" })),
    ),
    revealAll(viewer),
    revealClock(viewer),
    fold("Initiative", initiativeForm(viewer)),
    fold("Turns and inspiration", characters(viewer)),
    fold("Clock and timers", clock(viewer)),
    fold("Travel and encounters", encounters(viewer)),
    fold(
      "A new evening",
      commandForm(
        viewer,
        "Start the evening",
        { do: "session" },
        text("Its name", "name", { maxlength: 100, placeholder: "The crypt", "data-once": true }),
      ),
    ),
    fold("Features", features(viewer)),
    fold("Rules and options", optionsForm(viewer)),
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
    throwing(viewer, "Pass a turn", "tick", check("Resting", "resting", { "data-once": true })),
    commandForm(
      viewer,
      "Set the timer",
      { do: "timer" },
      text("Timer", "name", { required: true, maxlength: 100, placeholder: "Torch", "data-once": true }),
      number("Turns", "turns", { required: true, min: 1 }),
      clockBox(viewer, "timers"),
    ),
    h(
      "div.row",
      {},
      timers.map((name) => dropping(viewer, `End ${name}`, { do: "timer", name, turns: 0 }, timers)),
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
    throwing(
      viewer,
      "Cross a hex",
      "travel",
      select("Terrain", "terrain", CHOICES.Terrain),
      check("By road", "road"),
    ),
    h("p.muted", {}, "A check is 1 on a d6, or a d20 with any one of these."),
    throwing(
      viewer,
      "Check for an encounter",
      "encounter-check",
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
      check("Roll the hex's size", "hex", { "data-once": true }),
    ),
    commandForm(
      viewer,
      "Set the encounter table",
      { do: "encounter-table", entries: [] },
      h("label.field.whole", {}, h("span", {}, "Encounters, one a line"), entries),
      number("Die", "die", {
        min: 1,
        value: table && table.die !== table.entries.length ? `${table.die}` : "",
      }),
      clockBox(viewer, "table"),
    ),
    table && throwing(viewer, "Roll on the encounter table", "encounter"),
  ];
}

/** @param {Viewer} viewer */
function features(viewer) {
  const { seats, grants } = viewer.state;
  const revoke = (/** @type {{ seat: string, feature: string }} */ { seat, feature }) =>
    dropping(viewer, `Revoke ${seat}'s ${feature}`, { do: "revoke", seat, feature }, grants);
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
function revealAll(viewer) {
  const { secrets = [], strays } = viewer.state;
  const rolls = [...new Set([...secrets.map(({ roll }) => roll), ...strays])].sort((a, b) => a - b);
  // Just those that were asked about: a secret made since stays one.
  const asked = /** @type {number[] | undefined} */ (viewer.view.revealing)?.filter((roll) =>
    rolls.includes(roll),
  );
  const at = viewer.client.seq;
  const reveal = async () => {
    const each = (asked ?? []).map((roll) => ({ do: "reveal", roll }));
    await viewer.send(...(each.length === rolls.length ? [{ do: "reveal", at }] : each));
    viewer.show("revealing", null);
  };
  const toggle = () => viewer.show("revealing", asked?.length ? null : rolls);
  return [
    rolls.length > 0 && h("div.row", {}, button("Reveal all", toggle, { "aria-expanded": !!asked?.length })),
    !!asked?.length &&
      h(
        "div.banner.stack",
        { role: "status" },
        h(
          "p",
          {},
          `Show everyone the secrets of ${listed(asked.map((roll) => `#${roll}`))}? They cannot be unseen.`,
        ),
        h("div.row", {}, button("Reveal them", reveal, { class: "fresh" }), button("Keep them", toggle)),
      ),
  ];
}

/**
 * @param {Viewer} viewer
 * @param {string} label
 * @param {string} command
 * @param {...import("./dom.js").Child} fields
 */
function throwing(viewer, label, command, ...fields) {
  const hidden = clockBox(viewer, command === "tick" ? "alarm" : "check");
  return commandForm(viewer, label, { do: command }, fields, hidden, typedDice(viewer, { do: command }));
}

/**
 * A button that removes one of a row. Its neighbour then slides into its place, so all are drawn anew.
 * @param {Viewer} viewer
 * @param {string} label
 * @param {import("./draft.js").Order} order
 * @param {readonly unknown[]} row
 */
function dropping(viewer, label, order, row) {
  return button(label, () => viewer.send(order), { key: `${label} of ${row.length}`, class: "fresh" });
}
