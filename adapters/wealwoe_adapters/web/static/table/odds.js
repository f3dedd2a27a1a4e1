// Odds and advice, shown only when asked for.

import { SYSTEM_FIELDS } from "../vocabulary.js";
import { h } from "./dom.js";
import { button } from "./forms.js";
import { moveName, movesOn } from "./moves.js";
import { percent, title, valueOf } from "./words.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { OpenRoll } from "../types.js" */

const MOST_BARS = 120;

/**
 * The question for a roll's fields, as a command or the state gives them.
 * @param {Viewer} viewer
 * @param {Record<string, any>} terms
 * @param {string} seat who rolls
 */
export function oddsQuestion({ state }, terms, seat) {
  const fields = SYSTEM_FIELDS[terms.system].filter((name) => (terms[name] ?? null) !== null);
  return {
    ask: "odds",
    system: terms.system,
    ...Object.fromEntries(fields.map((name) => [name, terms[name]])),
    ...(terms.system === "weal-woe" && { shift: state.shift, side: seat === state.gm ? "foes" : "party" }),
  };
}

/**
 * @param {Record<string, any>} odds
 * @param {string} [caveat]
 */
export function oddsChart(odds, caveat) {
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
    h("p.muted", {}, parts.map(([name, chance]) => `${title(name)} ${percent(chance)}`).join(" · ")),
    totals.length <= MOST_BARS && h("div.bars", { "aria-hidden": true }, bars),
    odds.expected_total &&
      h(
        "p.muted",
        {},
        `Totals from ${lowest} to ${highest}, ${valueOf(odds.expected_total).toFixed(1)} on average`,
      ),
    caveat && h("p.muted", {}, caveat),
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
  if (!choosing && (roll.phase !== "called" || (inContest && roll.system === "dice-chain"))) return null;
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
  const pools = roll.system === "weal-woe";
  if (reply.odds) return oddsChart(reply.odds, pools ? "Before any die is added." : undefined);
  const hasDc = reply.choices.some((/** @type {any} */ choice) => choice.success);
  const rows = reply.choices.map((/** @type {any} */ choice) =>
    h(
      "tr",
      {},
      h(
        "th",
        { scope: "row" },
        moveName(viewer.state, choice.command, roll),
        choice.best && [" ", h("span.tag.good", {}, "best")],
        choice.warning && h("small", {}, `⚠ ${choice.warning}`),
      ),
      h("td", {}, hasDc ? choice.success && percent(choice.success) : mean(choice.expected_total)),
      pools && h("td", {}, `${choice.weal} : ${choice.woe}`),
    ),
  );
  const heads = ["Move", hasDc ? "Roll succeeds" : "Mean total", ...(pools ? ["Likely Weal : Woe"] : [])];
  const head = h(
    "tr",
    {},
    heads.map((text) => h("th", { scope: "col" }, text)),
  );
  return h("div.odds", { role: "status" }, h("table", {}, h("thead", {}, head), h("tbody", {}, rows)));
}

/** @param {string | null} fraction */
function mean(fraction) {
  return fraction && valueOf(fraction).toFixed(1);
}

/**
 * An answer is shown only while all that it depends on stands.
 * @param {Viewer} viewer
 * @param {OpenRoll} roll
 */
function situation({ state }, roll) {
  return JSON.stringify([roll, state.weal, state.woe, state.shift, state.inspiration]);
}
