// How things stand around the rolls: the seats, the ten dice, a vote, and the clock.

import { tint } from "./dice.js";
import { h } from "./dom.js";
import { button, commandForm, text } from "./forms.js";
import { moveButtons } from "./moves.js";
import { counted, listed, signed, title } from "./words.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { State } from "../types.js" */

const SIDES = { party: "the party", foes: "the foes" };

/**
 * The seats that have a choice to make. A browser answers for a witness by itself.
 * @param {State} state
 */
export function awaited(state) {
  const rolls = state.open.filter((roll) => roll.phase !== "throwing" && roll.roll !== state.proposal?.roll);
  return new Set([...rolls, state.proposal].flatMap((waiting) => waiting?.waiting_on ?? []));
}

/** @param {Viewer} viewer */
export function seats(viewer) {
  const { state, client } = viewer;
  const waiting = awaited(state);
  const chips = state.seats.map(({ seat, side, away }) => {
    const offline = !viewer.past && !client.connected.includes(seat);
    const notes = [
      side === "foes" && seat.toUpperCase() !== "GM" && "GM",
      seat === client.seat && "you",
      away ? "away" : offline && "offline",
    ];
    return h(
      "li.seat",
      {
        key: seat,
        class: [(away || offline) && "absent", waiting.has(seat) && "awaited"],
        style: tint(state, seat),
      },
      h("bdi", {}, seat),
      h("small.muted", {}, notes.filter(Boolean).join(", ")),
      state.inspiration.includes(seat) && h("small.inspired", {}, "★ inspired"),
      waiting.has(seat) && h("small.due", {}, "to move"),
    );
  });
  return h("ul.seats", { "aria-label": "Seats" }, chips);
}

/** @param {Viewer} viewer */
export function effects({ state }) {
  const isSeat = (/** @type {string} */ name) => state.seats.some(({ seat }) => seat === name);
  const lines = [
    ...(state.turn ? [`${state.turn}'s turn`] : []),
    ...state.inspiration.filter((name) => !isSeat(name)).map((name) => `★ ${name} is inspired`),
    ...state.shifts.map(({ side, until }) => `Shift for ${SIDES[side]}, until ${until}'s next turn`),
    ...state.lucky_breaks.map(({ side, text }) => `Lucky break for ${SIDES[side]}: ${text}`),
    ...state.portents.map(({ seat, pair }) => `${seat} holds a portent: ${listed(pair)}`),
    ...state.grants.map(({ seat, feature, on }) => `${seat}: ${feature} (${on} rolls)`),
  ];
  return h(
    "ul.tags",
    { "aria-label": "In effect" },
    lines.map((line) => h("li.tag", {}, line)),
  );
}

/** @param {Viewer} viewer */
export function tenDice(viewer) {
  const { state } = viewer;
  const { proposal } = state;
  if (proposal) {
    const what = `${title(proposal.option).toLowerCase()}${proposal.roll ? ` on roll ${proposal.roll}` : ""}`;
    return h(
      "section.card.ten-dice",
      { "aria-label": "Vote", class: proposal.waiting_on.includes(viewer.seat ?? "") && "mine", tabindex: -1 },
      h("h3", {}, `${proposal.by} would spend the ten dice on a ${what}`),
      proposal.text && h("p", {}, `“${proposal.text}”`),
      h("p.waiting", {}, `Agreed: ${listed(proposal.agreed)}. Waiting on ${listed(proposal.waiting_on)}.`),
      moveButtons(
        viewer,
        viewer.legal.filter((move) => move.do === "vote"),
      ),
    );
  }
  const side = state.weal === 10 ? "party" : state.woe === 10 ? "foes" : null;
  if (!side) return null;
  const mine = state.seats.some((seat) => seat.seat === viewer.seat && seat.side === side && !seat.away);
  return h(
    "section.card.ten-dice",
    { "aria-label": "Ten dice" },
    h("h3", {}, side === "party" ? "The party holds all ten dice" : "The foes hold all ten dice"),
    mine && [
      h(
        "p.muted",
        {},
        "Spend them on a lucky break, on a shift during a combat turn, or on an open roll for a double 10.",
      ),
      commandForm(
        viewer,
        "Spend on a lucky break",
        { do: "spend", option: "lucky-break" },
        text("The lucky break", "text", { required: true }),
      ),
      state.turn &&
        h(
          "div.row",
          {},
          button("Spend on a shift", () => viewer.send({ do: "spend", option: "shift" })),
        ),
    ],
  );
}

/** Witnessed throws that belong to no roll: the clock's, and portents. @param {Viewer} viewer */
export function looseThrows(viewer) {
  return viewer.state.throws
    .filter((pending) => pending.roll === null)
    .map((pending) =>
      h(
        "section.card",
        { key: pending.throw },
        h("p.waiting", {}, `${pending.by}'s dice are in the air, until ${pending.witness} witnesses them.`),
        moveButtons(
          viewer,
          viewer.legal.filter((move) => move.do === "abandon" && move.throw === pending.throw),
        ),
      ),
    );
}

/** @param {Viewer} viewer */
export function clock({ state }) {
  const { turn, alarm, hours, timers, last, met } = state.clock;
  const running = Object.entries(timers);
  if (!turn && !last && !met && !running.length) return null;
  const dial = (/** @type {string} */ name, /** @type {string | number} */ value) =>
    h("div.dial", {}, h("dt", {}, name), h("dd", {}, value));
  const threw = last && `${last.face}${last.modifier ? ` (${signed(last.modifier)})` : ""}`;
  return h(
    "section.clock",
    { "aria-label": "Clock" },
    h(
      "dl",
      {},
      dial("Turn", turn),
      dial("Alarm", alarm),
      hours > 0 && dial("Travelled", `${hours} h`),
      running.map(([name, turns]) => dial(name, counted(turns, "turn"))),
    ),
    last &&
      h(
        "p",
        { class: last.encounter ? "bad" : "muted" },
        `${last.encounter ? "⚠ An encounter!" : "All quiet."} The check: ${threw}.`,
      ),
    met && h("p", {}, `Met: ${met.entry}`),
  );
}
