// A card for each roll: its terms, its dice, who it waits on, and how it came out.

import { damageControls, damageLine } from "./damage.js";
import { dieFace, tint } from "./dice.js";
import { dispute } from "./dispute.js";
import { h } from "./dom.js";
import { button, fold } from "./forms.js";
import { groupCard, groupOf } from "./groups.js";
import { order } from "./initiative.js";
import { dieAction, forButtons, forOffline, moveButtons, movesOn } from "./moves.js";
import { oddsButton, oddsOf } from "./odds.js";
import { labelOf } from "./people.js";
import { verdictRow } from "./secrets.js";
import { blank, bonusDice, die, MOST_DICE } from "./tray.js";
import { counted, markOf } from "./words.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { OpenRoll, Origin, Result, State } from "../types.js" */

const RECENT = 3;

/** @type {Record<string, string>} */
const GRADES = { typed: "typed dice", host: "thrown by the host", seeded: "seeded dice" };

/** @param {Viewer} viewer */
export function rolls(viewer) {
  const { open, results, seats } = viewer.state;
  // Room for a result from every seat, as when all save at once.
  const recent = Math.max(RECENT, seats.length);
  const own = (/** @type {OpenRoll | Result} */ roll) =>
    "phase" in roll ? openCard(viewer, roll) : resultCard(viewer, roll);
  const whole = (/** @type {OpenRoll | Result} */ roll) => {
    const group = groupOf(viewer.state, roll.roll);
    return group ? groupCard(viewer, group, own) : own(roll);
  };
  // One roll stands for each group.
  const place = (/** @type {OpenRoll | Result} */ { roll }) => groupOf(viewer.state, roll)?.first ?? roll;
  const latest = [...results, ...open].filter((roll, at, all) => all.findLastIndex((r) => place(r) === place(roll)) === at);
  const earlier = latest
    .filter((roll) => !("phase" in roll))
    .slice(0, -recent)
    .reverse();
  // By number, so that no card changes its place when it settles.
  const cards = latest
    .filter((roll) => !earlier.includes(roll))
    .sort((a, b) => b.roll - a.roll)
    .map(whole);
  // The state keeps few results, but every secret.
  const secrets = (viewer.state.secrets ?? [])
    .flatMap((secret) =>
      "phase" in secret || results.some(({ roll }) => roll === secret.roll) ? [] : [secret],
    )
    .reverse();
  const folded = (/** @type {import("./dom.js").Child[]} */ cards, /** @type {string} */ noun) =>
    cards.length > 0 && fold(counted(cards.length, noun), cards);
  const empty = viewer.isGm && !viewer.players.length ? "Invite your players under Seats." : "No dice yet.";
  return h(
    "section.stack.rolls",
    { "aria-label": "Rolls", tabindex: -1 },
    order(viewer),
    cards.length ? cards : h("p.empty", {}, empty),
    folded(earlier.map(whole), "earlier roll"),
    folded(secrets.map(own), "older secret"),
  );
}

/**
 * @param {Viewer} viewer
 * @param {OpenRoll} roll
 */
function openCard(viewer, roll) {
  const moves = movesOn(viewer, roll.roll);
  const pending = viewer.state.throws.find((request) => request.roll === roll.roll);
  const coming = pending?.sides ?? (roll.phase === "called" ? roll.sides : []);
  const thrower = pending ? (pending.for ?? pending.by) : roll.seat;
  const dice = roll.dice.map((_, place) =>
    die(viewer.state, roll, place, roll.discarded.includes(place), dieAction(viewer, roll, moves, place)),
  );
  const toMe = roll.waiting_on.includes(viewer.seat ?? "") ? roll.waiting_on_you : null;
  const offered = (/** @type {string} */ name) => moves.filter(({ command }) => command.do === name).length;
  const hint = offered("discard")
    ? " Pick the die to remove."
    : offered("keep") > 1 && " Pick two dice to keep.";
  return card(
    viewer,
    roll,
    ["open", !!toMe && "mine"],
    h(
      "div.dice",
      {},
      dice,
      bonusDice(viewer.state, roll),
      coming.slice(0, MOST_DICE).map((n) => blank(viewer.state, thrower, n, !!pending)),
    ),
    [
      h("p.waiting", {}, toMe ?? roll.waiting, hint),
      moveButtons(viewer, forButtons(moves)),
      roll.waiting_on_you && forOffline(viewer, roll.waiting_on, roll),
      oddsOf(viewer, roll),
    ],
    oddsButton(viewer, roll),
  );
}

/**
 * @param {Viewer} viewer
 * @param {Result} result
 */
function resultCard(viewer, result) {
  const secret = /** @type {Result | undefined} */ (secretOf(viewer.state, result));
  const shown = secret ?? result;
  const dice = shown.dice
    .slice(0, MOST_DICE)
    .map((_, place) => die(viewer.state, shown, place, !shown.counted.includes(place)));
  const more = shown.dice.length - dice.length;
  const sealed = result.sealed && !secret;
  return card(
    viewer,
    result,
    ["settled"],
    h(
      "div.dice",
      {},
      dice,
      more > 0 && h("p.muted", {}, `and ${more} more`),
      bonusDice(viewer.state, shown),
      shown.bought &&
        shown.kept.map((face) => h("span.die.ten", {}, dieFace(10, face), h("small", {}, "ten dice"))),
      sealed && h("p.muted", {}, "The dice are sealed until the GM reveals them."),
      (!sealed || shown.verdict) && verdict(shown),
    ),
    [
      // For a bonus or an outside system, the dice alone do not explain the result.
      (shown.version != null || shown.bonus_dice) && h("p", {}, shown.sum),
      tags(shown.reading_tags),
      secret && verdictRow(viewer, result, secret),
      damageLine(viewer.state, result.roll),
      !groupOf(viewer.state, result.roll) && damageControls(viewer, [result]),
    ],
    null,
  );
}

/**
 * An open roll and its result have the same key and parts, so that the dice stay where they lie.
 * @param {Viewer} viewer
 * @param {OpenRoll | Result} roll
 * @param {(string | boolean)[]} classes
 * @param {import("./dom.js").Child} dice
 * @param {import("./dom.js").Child} body
 * @param {import("./dom.js").Child} action
 */
function card(viewer, roll, classes, dice, body, action) {
  const { state } = viewer;
  const thrown = roll.dice.length > 0 || "total" in roll;
  const secret = secretOf(state, roll);
  const reveal = () => viewer.send({ do: "reveal", roll: roll.roll });
  return h(
    "article.card",
    {
      key: roll.roll,
      class: classes,
      style: tint(state, roll.seat),
      tabindex: -1,
      part: "card",
      "data-roll": roll.roll,
      "aria-label": `Roll ${roll.roll}`,
    },
    h(
      "header",
      {},
      h("h3", {}, h("bdi.who", {}, labelOf(state, roll.as ?? roll.seat)), roll.label && [" · ", h("bdi", {}, roll.label)]),
      h("span.muted.number", {}, `#${roll.roll}`),
    ),
    tags((secret ?? roll).tags),
    dice,
    body,
    contestLine(state, roll.roll),
    h(
      "footer",
      {},
      h("span.muted.grade", {}, grade(viewer, roll)),
      action,
      secret && viewer.isGm && button("Reveal", reveal, { key: `${classes}`, class: "quiet fresh" }),
      thrown && button("Dispute this roll", () => dispute(viewer, roll.roll), { class: "quiet" }),
    ),
  );
}

/** @param {Result} result */
function verdict({ total, good, verdict }) {
  return h(
    "p.verdict",
    { class: good !== null && (good ? "good" : "bad") },
    h("strong", {}, total),
    " ",
    h("span", {}, verdict ? markOf(good) + verdict : "Total"),
  );
}

/**
 * @param {State} state
 * @param {OpenRoll | Result} roll
 */
function secretOf(state, roll) {
  return state.secrets?.find((secret) => secret.roll === roll.roll);
}

/** @param {readonly string[]} texts */
function tags(texts) {
  return h(
    "p.tags",
    {},
    texts.map((text) => h("span.tag", {}, text)),
  );
}

/**
 * @param {State} state
 * @param {number} number
 */
function contestLine(state, number) {
  const contest = state.contests.find(({ first, second }) => first === number || second === number);
  return contest && h("p.contest", {}, contest.first === number ? contest.first_text : contest.second_text);
}

/**
 * Where the dice came from. "Checked here" needs every witnessed throw of the roll to have been.
 * @param {Viewer} viewer
 * @param {OpenRoll | Result} roll
 */
function grade({ client }, roll) {
  const grades = [...new Set(roll.origins.map((/** @type {Origin} */ origin) => origin.grade))];
  const witnessed = roll.dice.filter((_, place) => roll.origins[place].grade === "witnessed");
  // A bonus is thrown with the roll's first dice.
  if (roll.origins[0]?.grade === "witnessed")
    witnessed.push(...(roll.bonus_dice ?? []).map(({ face }) => face));
  const checked = client.hasChecked(roll.roll, witnessed);
  let proven = checked ? "✓ witnessed, checked here" : "witnessed";
  if (client.unconfirmed.some((thrown) => thrown.roll === roll.roll)) {
    proven = "witnessed in your name elsewhere, unconfirmed here";
  }
  return grades.map((word) => (word === "witnessed" ? proven : (GRADES[word] ?? word))).join(" · ");
}
