// The order of turns, and the GM's form that rolls it.

import { tint } from "./dice.js";
import { h } from "./dom.js";
import { button, form, number, submit, text } from "./forms.js";
import { present } from "./groups.js";
import { awaitedTurn } from "./status.js";
import { typedDice } from "./typed.js";

/** @import { Viewer } from "./viewer.js" */

/** @param {Viewer} viewer */
export function order(viewer) {
  const { state } = viewer;
  const { initiative, turn } = state;
  if (!initiative?.order.length) return null;
  const mine = initiative.order.some(({ name, seat }) => name === turn && seat === viewer.seat);
  const places = initiative.order.map(({ name, seat, total }) =>
    h(
      "li.seat",
      { key: name, class: name === turn && "awaited", "aria-current": name === turn, style: tint(state, seat) },
      h("bdi", {}, name),
      h("small.muted", {}, total),
      name === turn && h("small.due", {}, "now"),
    ),
  );
  const label = !viewer.isGm ? "End my turn" : initiative.round ? "Next turn" : "Start the first turn";
  // As of this drawing, or a player and the GM who press together would skip a turn.
  const next = { do: "next", at: viewer.client.seq };
  return h(
    "section.card.order",
    { "aria-label": "Order of turns", class: mine && awaitedTurn(state) && "mine", tabindex: -1, part: "card" },
    h(
      "header",
      {},
      h("h3", {}, initiative.round ? `Round ${initiative.round}` : "Order of turns"),
      (viewer.isGm || mine) && button(label, () => viewer.send(next)),
    ),
    h("ol.seats", {}, places),
  );
}

/** @param {Viewer} viewer */
export function initiativeForm(viewer) {
  const { draft, state } = viewer;
  const placed = state.initiative?.order ?? [];
  const typed = (/** @type {string} */ key) => draft.get(`initiative ${key}`)?.trim() || undefined;
  const whole = (/** @type {string} */ key) => typed(key) && Number(typed(key));
  // There is always one row to spare.
  let rows = 1;
  while (draft.get(`initiative foe ${rows - 1}`) !== undefined) rows += 1;
  const places = [...Array(rows).keys()];
  const foes = places
    .map((n) => ({ name: typed(`foe ${n}`), modifier: whole(`modifier ${n}`), count: whole(`count ${n}`) }))
    .filter(({ name }) => name);
  const due = present(state).filter((seat) => !placed.some((place) => place.seat === seat));
  const saves = (/** @type {string} */ seat) =>
    state.characters.some((each) => each.seat === seat && each.rolls.some(({ name }) => /^initiative$/i.test(name)));
  const asked = due.filter((seat) => !saves(seat));
  const players = asked.filter((seat) => typed(`of ${seat}`)).map((name) => ({ name, modifier: whole(`of ${name}`) }));
  const command = { do: "initiative", foes, players };
  /** @type {Parameters<typeof form>[2]} */
  const work = async ({ faces }) => {
    const sent = await viewer.send({ ...command, faces });
    for (const n of sent ? places : []) {
      for (const field of ["foe", "modifier", "count"]) draft.set(`initiative ${field} ${n}`, undefined);
    }
    return sent;
  };
  const bind = (/** @type {string} */ key) => draft.bind(`initiative ${key}`, "roll");
  const known = state.characters.filter(({ seat, name }) => seat === state.gm && name);
  const remove = (/** @type {string} */ name) => () => viewer.send({ do: "initiative", remove: [name] });
  return [
    h(
      "datalist",
      { id: "foes" },
      known.map(({ name }) => h("option", { key: name, value: name })),
    ),
    form(
      viewer,
      "Initiative",
      work,
      places.map((n) =>
        h(
          "div.contents",
          { key: n },
          text(`Foe ${n + 1}`, "", { maxlength: 100, list: "foes", placeholder: "Goblin", ...bind(`foe ${n}`) }),
          number(`Modifier of foe ${n + 1}`, "", bind(`modifier ${n}`)),
          number(`Number of foe ${n + 1}`, "", { min: 1, max: 100, placeholder: "1", ...bind(`count ${n}`) }),
        ),
      ),
      asked.map((seat) =>
        h(
          "div.contents",
          { key: seat },
          number(`${seat}'s modifier`, "", { placeholder: "0", ...draft.bind(`initiative of ${seat}`, "table") }),
        ),
      ),
      h("p.muted.whole", {}, "Everyone sees each foe's name and roll, even a hidden one's."),
      typedDice(viewer, command),
      submit(placed.length ? "Roll for latecomers" : "Roll initiative"),
    ),
    h(
      "div.row",
      {},
      // A button that takes another's place is a new one, and so is deaf to a finger for a moment.
      placed.map(({ name }) =>
        button(`Remove ${name}`, remove(name), { key: `${name} of ${placed.length}`, class: "quiet fresh" }),
      ),
    ),
  ];
}
