// How things stand around the rolls: the seats, the ten dice, a vote, and the clock.

import { tint } from "./dice.js";
import { h } from "./dom.js";
import { button, commandForm, text } from "./forms.js";
import { forOffline, moveButtons } from "./moves.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { State } from "../types.js" */

/**
 * The seats that have a choice to make. A browser answers for a witness by itself.
 * @param {State} state
 */
export function awaited(state) {
  const rolls = state.open.filter((roll) => roll.waiting_on_you);
  const turn = awaitedTurn(state);
  return new Set(turn ? [turn] : [...rolls, state.proposal].flatMap((waiting) => waiting?.waiting_on ?? []));
}

/**
 * The player whose turn it is, while nothing else is in play.
 * @param {State} state
 */
export function awaitedTurn({ open, proposal, initiative, turn, seats }) {
  const place = initiative?.order.find(({ name }) => name === turn);
  if (open.length || proposal) return undefined;
  return seats.find(({ seat, side, away }) => seat === place?.seat && side === "party" && !away)?.seat;
}

/** @param {Viewer} viewer */
export function seats(viewer) {
  const { state, client } = viewer;
  const waiting = awaited(state);
  const chips = state.seats.map(({ seat, label, side, away }) => {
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
      h("bdi", {}, label),
      h("small.muted", {}, notes.filter(Boolean).join(", ")),
      state.inspiration.includes(seat) && h("small.inspired", {}, "★ inspired"),
      waiting.has(seat) && h("small.due", {}, "to move"),
    );
  });
  return h("ul.seats", { "aria-label": "Seats" }, chips);
}

/** @param {Viewer} viewer */
export function effects({ state }) {
  return h(
    "ul.tags",
    { "aria-label": "In effect" },
    state.in_effect.map((line) => h("li.tag", {}, line)),
  );
}

/** @param {Viewer} viewer */
export function tenDice(viewer) {
  const { state } = viewer;
  const { proposal } = state;
  if (proposal) {
    return h(
      "section.card.ten-dice",
      { "aria-label": "Vote", class: proposal.waiting_on.includes(viewer.seat ?? "") && "mine", tabindex: -1 },
      h("h3", {}, proposal.heading),
      proposal.text && h("p", {}, `“${proposal.text}”`),
      h("p.waiting", {}, proposal.waiting),
      moveButtons(
        viewer,
        viewer.moves.filter(({ command }) => command.do === "vote"),
      ),
      forOffline(viewer, proposal.waiting_on),
    );
  }
  if (!state.ten_dice) return null;
  const { side, text: heading } = state.ten_dice;
  const mine = state.seats.some((seat) => seat.seat === viewer.seat && seat.side === side && !seat.away);
  return h(
    "section.card.ten-dice",
    { key: "ten", "aria-label": "Ten dice" },
    h("h3", {}, heading),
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
          button("Spend on a shift", () => viewer.send({ do: "spend", option: "shift" }), { class: "fresh" }),
        ),
    ],
  );
}

/** Witnessed throws that belong to no roll: the clock's, and portents. @param {Viewer} viewer */
export function looseThrows(viewer) {
  return viewer.state.in_the_air.map((pending) =>
    h(
      "section.card",
      { key: pending.throw },
      h("p.waiting", {}, pending.text),
      moveButtons(
        viewer,
        viewer.moves.filter(({ command }) => command.do === "abandon" && command.throw === pending.throw),
      ),
    ),
  );
}

/** @param {Viewer} viewer */
export function clock({ state }) {
  const { dials, last, banner, met_text: met } = state.clock;
  if (!dials.length) return null;
  return h(
    "section.clock",
    { "aria-label": "Clock" },
    h(
      "dl",
      {},
      dials.map(({ label, value }) => h("div.dial", {}, h("dt", {}, label), h("dd", {}, value))),
    ),
    banner && h("p", { class: last?.encounter ? "bad" : "muted" }, last?.encounter && "⚠ ", banner),
    met && h("p", {}, met),
  );
}
