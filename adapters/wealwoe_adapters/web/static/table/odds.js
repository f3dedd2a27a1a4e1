// Odds and advice, shown only when asked for.

import { h } from "./dom.js";
import { button } from "./forms.js";
import { movesOn } from "./moves.js";
import { percent, valueOf } from "./words.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { OpenRoll, SystemView } from "../types.js" */

const MOST_BARS = 120;

/**
 * The question for a roll's fields, as a command or the state gives them.
 * @param {Viewer} viewer
 * @param {Record<string, any>} terms
 * @param {string} seat who rolls
 */
export function oddsQuestion(viewer, terms, seat) {
  const { state } = viewer;
  const system = viewer.system(terms.system);
  const fields = [...(system?.uses ?? []), "values"].filter((name) => (terms[name] ?? null) !== null);
  return {
    ask: "odds",
    system: terms.system,
    ...Object.fromEntries(fields.map((name) => [name, terms[name]])),
    ...(system?.pools && { shift: state.shift, side: seat === state.gm ? "foes" : "party" }),
  };
}

/**
 * @param {Record<string, any>} odds
 * @param {SystemView | undefined} system
 */
export function oddsChart(odds, system) {
  const totals = Object.entries(odds.totals ?? {}).sort(([a], [b]) => Number(a) - Number(b));
  const tallest = totals.reduce((most, [, chance]) => Math.max(most, valueOf(chance)), 0);
  const bars = totals.slice(0, MOST_BARS).map(([total, chance]) => {
    const style = `height: ${(100 * valueOf(chance)) / tallest}%`;
    return h("i", { style, title: `${total}: ${percent(chance)}` });
  });
  const parts = Object.entries({ ...odds.outcomes, ...odds.crits });
  const [lowest, highest] = [totals[0]?.[0], totals.at(-1)?.[0]];
  return h(
    "div.odds",
    { role: "status" },
    odds.success && h("p", {}, h("strong", {}, percent(odds.success)), ` to succeed (${odds.success})`),
    h("p.muted", {}, parts.map(([name, chance]) => `${odds.labels[name]} ${percent(chance)}`).join(" · ")),
    totals.length <= MOST_BARS && h("div.bars", { "aria-hidden": true }, bars),
    odds.expected_total &&
      h(
        "p.muted",
        {},
        `Totals from ${lowest} to ${highest}, ${valueOf(odds.expected_total).toFixed(1)} on average`,
      ),
    odds.note && h("p.muted", {}, odds.note),
    system?.pools && h("p.muted", {}, "Before any die is added."),
  );
}

/**
 * Before the throw anyone can see a roll's odds. After it, a seat sees where each move leads.
 * @param {Viewer} viewer
 * @param {OpenRoll} roll
 */
export function oddsButton(viewer, roll) {
  const name = `odds ${roll.roll}`;
  const choosing = !["called", "throwing"].includes(roll.phase) && movesOn(viewer, roll.roll).length > 0;
  const inContest = viewer.state.contests.some(({ first, second }) => [first, second].includes(roll.roll));
  // In a contest, the other roll takes a target die's place.
  const untargeted = inContest && viewer.system(roll.system)?.uses.includes("td");
  if (!choosing && (roll.phase !== "called" || untargeted)) return null;
  const about = situation(viewer, roll);
  const shown = viewer.view[name]?.about === about;
  const toggle = async () => {
    if (shown) return viewer.show(name, null);
    const question = choosing ? { ask: "advice", roll: roll.roll } : oddsQuestion(viewer, roll, roll.seat);
    const reply = await viewer.ask(name, question);
    if (reply) viewer.show(name, { about, reply });
  };
  return button(viewer.isBusy(name) ? "Working it out…" : "Odds", toggle, {
    class: "quiet",
    "aria-expanded": shown,
  });
}

/**
 * @param {Viewer} viewer
 * @param {OpenRoll} roll
 */
export function oddsOf(viewer, roll) {
  const { about, reply } = viewer.view[`odds ${roll.roll}`] ?? {};
  if (about !== situation(viewer, roll)) return null;
  const system = viewer.system(roll.system);
  if (reply.odds) return oddsChart(reply.odds, system);
  // Equal dice lead to the same place, and have the same label.
  const choices = [
    ...new Map(reply.choices.map((/** @type {any} */ choice) => [choice.label, choice])).values(),
  ];
  const hasDc = choices.some((choice) => choice.success);
  const graded = hasDc && system?.doubles && viewer.state.options.degrees && choices[0].expected_degree;
  const rows = choices.map((choice) =>
    h(
      "tr",
      {},
      h(
        "th",
        { scope: "row" },
        choice.label,
        choice.best && [" ", h("span.tag.good", {}, "best")],
        choice.warning && h("small", {}, `⚠ ${choice.warning}`),
      ),
      h("td", {}, hasDc ? choice.success && percent(choice.success) : mean(choice.expected_total)),
      graded && h("td", {}, mean(choice.expected_degree)),
      system?.pools && h("td", {}, `${choice.weal} : ${choice.woe}`),
    ),
  );
  const heads = [
    "Move",
    hasDc ? "Roll succeeds" : "Mean total",
    graded && "Mean degree",
    system?.pools && "Likely Weal : Woe",
  ].filter(Boolean);
  const head = h(
    "tr",
    {},
    heads.map((text) => h("th", { scope: "col" }, text)),
  );
  return h("div.odds", { role: "status" }, h("table", {}, h("thead", {}, head), h("tbody", {}, rows)));
}

/** @param {string | null} fraction */
function mean(fraction) {
  return fraction && valueOf(fraction).toFixed(1).replace("-", "−");
}

/**
 * An answer is shown only while all that it depends on stands.
 * @param {Viewer} viewer
 * @param {OpenRoll} roll
 */
function situation({ state }, roll) {
  return JSON.stringify([roll, state.weal, state.woe, state.shift, state.inspiration]);
}
