// A card for each roll: its terms, its dice, who it waits on, and how it came out.

import { dieFace, tint } from "./dice.js";
import { dispute } from "./dispute.js";
import { h } from "./dom.js";
import { button, fold } from "./forms.js";
import { dieAction, forButtons, moveButtons, movesOn } from "./moves.js";
import { oddsButton, oddsOf } from "./odds.js";
import { counted, listed, signed, title } from "./words.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { OpenRoll, Origin, Result, State } from "../types.js" */

const RECENT = 3;
const MOST_DICE = 60;

/** @type {Record<string, string>} */
const WAITING_TO = {
  called: "throw",
  adding: "add a die or pass",
  discarding: "discard",
  choosing: "choose",
};
/** @type {Record<string, string>} */
const GRADES = { typed: "typed dice", host: "thrown by the host", seeded: "seeded dice" };

/** @param {Viewer} viewer */
export function rolls(viewer) {
  const { open, results, seats } = viewer.state;
  // Room for a result from every seat, as when all save at once.
  const recent = Math.max(RECENT, seats.length);
  // By number, so that no card changes its place when it settles.
  const cards = [...open, ...results.slice(-recent)]
    .sort((a, b) => b.roll - a.roll)
    .map((roll) => ("phase" in roll ? openCard(viewer, roll) : resultCard(viewer, roll)));
  const earlier = results.slice(0, -recent).reverse().map((result) => resultCard(viewer, result));
  const empty = viewer.isGm && !viewer.players.length ? "Invite your players under Seats." : "No dice yet.";
  return h(
    "section.stack.rolls",
    { "aria-label": "Rolls", tabindex: -1 },
    cards.length ? cards : h("p.empty", {}, empty),
    earlier.length > 0 && fold(counted(earlier.length, "earlier roll"), earlier),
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
  const mine = !pending && roll.waiting_on.includes(viewer.seat ?? "");
  const names = roll.waiting_on.map((seat) => (seat === viewer.seat ? "you" : seat));
  let waiting = names.length ? `Waiting on ${listed(names)} to ${WAITING_TO[roll.phase] ?? "act"}.` : "";
  if (moves.some((move) => move.do === "discard")) waiting += " Pick the die to remove.";
  if (moves.filter((move) => move.do === "keep").length > 1) waiting += " Pick two dice to keep.";
  if (pending) waiting = `The dice are in the air, until ${pending.witness} witnesses them.`;
  if (viewer.state.proposal?.roll === roll.roll) waiting = "Waiting on the vote.";
  return card(
    viewer,
    roll,
    ["open", mine && "mine"],
    h(
      "div.dice",
      {},
      dice,
      coming.slice(0, MOST_DICE).map((n) => blank(viewer.state, thrower, n, !!pending)),
    ),
    [h("p.waiting", {}, waiting), moveButtons(viewer, forButtons(moves), roll), oddsOf(viewer, roll)],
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
  const tens = !shown.sealed && !shown.counted.length && shown.double === "high";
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
      tens && shown.kept.map((face) => h("span.die.ten", {}, dieFace(10, face), h("small", {}, "ten dice"))),
      sealed ? h("p.muted", {}, "The dice are sealed until the GM reveals them.") : verdict(shown),
    ),
    [
      h(
        "p.tags",
        {},
        readingTags(shown).map((text) => h("span.tag", {}, text)),
      ),
      secret && h("p.muted", {}, "Only you can see this, until you reveal it."),
    ],
    viewer.isGm &&
      viewer.state.unrevealed.includes(result.roll) &&
      button("Reveal", () => viewer.send({ do: "reveal", roll: result.roll }), { class: "quiet" }),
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
      h("h3", {}, h("bdi.who", {}, roll.as), roll.label && [" · ", h("bdi", {}, roll.label)]),
      h("span.muted.number", {}, `#${roll.roll}`),
    ),
    h(
      "p.tags",
      {},
      termTags(state, roll).map((text) => h("span.tag", {}, text)),
    ),
    dice,
    body,
    contestLine(state, roll.roll),
    h(
      "footer",
      {},
      h("span.muted.grade", {}, grade(viewer, roll)),
      action,
      thrown && button("Dispute this roll", () => dispute(viewer, roll.roll), { class: "quiet" }),
    ),
  );
}

/**
 * @param {State} state
 * @param {OpenRoll | Result} roll
 * @param {number} place
 * @param {boolean} out
 * @param {import("./moves.js").DieAction} [action]
 */
function die(state, roll, place, out, action) {
  const { seat, sides, pool, purpose } = roll.origins[place];
  const face = roll.dice[place];
  const odd = !["weal-woe", "2d10"].includes(roll.system);
  const kind = pool ? title(pool) : purpose !== "base" ? purpose : odd ? `d${sides}` : "";
  const label = `${action?.name ?? face}, ${seat}'s ${kind || `d${sides}`}${out ? ", out" : ""}`;
  const how = action
    ? { type: "button", onclick: action.run, "aria-pressed": action.pressed }
    : { role: "img" };
  return h(
    "span.landed",
    { key: `${place} ${face}` },
    h(
      action ? "button.die" : "span.die",
      { ...how, class: out && "out", style: tint(state, seat), "aria-label": label },
      dieFace(sides, face),
      h("small", {}, seat),
      kind && h("small.muted", {}, kind),
    ),
  );
}

/**
 * A die that has yet to land.
 * @param {State} state
 * @param {string} seat
 * @param {number} sides
 * @param {boolean} flying
 */
function blank(state, seat, sides, flying) {
  const props = { class: flying && "flying", style: tint(state, seat), role: "img" };
  return h("span.die.blank", { ...props, "aria-label": `A d${sides} to come` }, dieFace(sides, `d${sides}`));
}

/** @param {Result} result */
function verdict({ total, degree, outcome }) {
  const good = (degree ?? 0) >= 1;
  return h(
    "p.verdict",
    { class: outcome && (good ? "good" : "bad") },
    h("strong", {}, total),
    " ",
    h("span", {}, outcome ? `${good ? "✓" : "✗"} ${title(outcome)}` : "Total"),
  );
}

/**
 * @param {State} state
 * @param {OpenRoll | Result} roll
 */
function secretOf(state, roll) {
  return state.secrets?.find((secret) => secret.roll === roll.roll);
}

/**
 * @param {State} state
 * @param {OpenRoll | Result} roll
 */
function termTags(state, roll) {
  const secretDc = secretOf(state, roll)?.dc ?? null;
  const tags = [
    roll.system !== "plain" && !state.rules.startsWith(roll.system) && title(roll.system),
    roll.formula,
    roll.kind !== "check" && title(roll.kind),
    roll.dc !== null
      ? `${roll.system === "actlite" ? "Score" : "DC"} ${roll.dc}`
      : roll.dc_seal && `Hidden DC ${secretDc ?? ""}`,
    typeof roll.td === "number" && `Target d${roll.td}`,
    roll.modifier !== 0 && signed(roll.modifier),
    roll.hidden && "Hidden",
    roll.favorable && "Favorable",
    roll.unfavorable && "Unfavorable",
    roll.advantage && `Advantage ${roll.advantage}`,
    roll.disadvantage && `Disadvantage ${roll.disadvantage}`,
    roll.luck && `Luck ${roll.luck}`,
    roll.halfling && "Halfling",
    roll.evasion && "Evasion",
    typeof roll.target === "string" && `Against ${roll.target}`,
    roll.helpers?.length && `Aided by ${listed(roll.helpers)}`,
    ...Object.entries(roll.features ?? {}).map(([seat, feature]) => `${seat}: ${feature}`),
    roll.as !== roll.seat && `Rolled by ${roll.seat}`,
  ];
  return tags.filter((tag) => typeof tag === "string");
}

/** @param {Result} result */
function readingTags(result) {
  const graded = result.kind === "check" && ["weal-woe", "2d10"].includes(result.system);
  const tags = [
    graded && result.degree !== null && `Degree ${result.degree}`.replace("-", "−"),
    result.double && `${title(result.double)} double`,
    result.shift !== 0 && `Shift ${signed(result.shift)}`,
    typeof result.target === "number" && `The target die shows ${result.target}`,
    ...(result.crits ?? []).map((crit) => (crit === "total-failure" ? title(crit) : `${title(crit)} crit`)),
    ...(result.effects ?? []),
    result.crit_damage && `Crit damage ${signed(result.crit_damage)}`,
  ];
  return tags.filter((tag) => typeof tag === "string");
}

/**
 * @param {State} state
 * @param {number} number
 */
function contestLine(state, number) {
  const contest = state.contests.find(({ first, second }) => first === number || second === number);
  if (!contest) return null;
  const place = contest.first === number ? "first" : "second";
  const other = place === "first" ? "second" : "first";
  const rival = [...state.open, ...state.results].find(({ roll }) => roll === contest[other]);
  const end = contest.winner === "draw" ? "a draw" : contest.winner === place ? "won" : "lost";
  const score = contest.winner
    ? `: ${end}, ${contest[`${place}_score`]} to ${contest[`${other}_score`]}`
    : "";
  return h("p.contest", {}, `Contest with ${rival?.as ?? `roll ${contest[other]}`}${score}.`);
}

/**
 * Where the dice came from. "Checked here" needs every witnessed throw of the roll to have been.
 * @param {Viewer} viewer
 * @param {OpenRoll | Result} roll
 */
function grade({ client }, roll) {
  const grades = [...new Set(roll.origins.map((/** @type {Origin} */ origin) => origin.grade))];
  const witnessed = roll.dice.filter((_, place) => roll.origins[place].grade === "witnessed");
  const checked = client.hasChecked(roll.roll, witnessed);
  let proven = checked ? "✓ witnessed, checked here" : "witnessed";
  if (client.unconfirmed.some((thrown) => thrown.roll === roll.roll)) {
    proven = "witnessed in your name elsewhere, unconfirmed here";
  }
  return grades.map((word) => (word === "witnessed" ? proven : (GRADES[word] ?? word))).join(" · ");
}
