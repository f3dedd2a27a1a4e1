// People come and go: a display name, leaving, and handing the table over.

import { h } from "./dom.js";
import { button, commandForm, fold, question, text } from "./forms.js";

/** @import { Order } from "./draft.js" */
/** @import { Viewer } from "./viewer.js" */
/** @import { State } from "../types.js" */

/**
 * A seat with its display name. Any other name is given back as it is.
 * @param {State} state
 * @param {string} name
 */
export function labelOf(state, name) {
  return state.seats.find(({ seat }) => seat === name)?.label ?? name;
}

/** @param {Viewer} viewer */
export function ownSeat(viewer) {
  const mine = viewer.state.seats.find(({ seat }) => seat === viewer.seat);
  const name = text("Display name", "name", { maxlength: 100, value: mine?.display_name ?? "" });
  return fold(
    viewer.isGm ? "Your name" : "Your name, and leaving",
    commandForm(viewer, "Change my name", { do: "rename" }, name),
    !viewer.isGm &&
      sure(viewer, "Leave the table", "Your links will stop working. Only the GM can seat you again.", { do: "leave" }),
  );
}

/** @param {Viewer} viewer */
export function otherSeats(viewer) {
  const rows = viewer.state.seats
    .filter(({ side }) => side === "party")
    .map(({ seat, display_name: shown }) =>
      h(
        "div.row",
        { key: seat },
        sure(viewer, `Remove ${seat}`, "Their links stop working at once.", { do: "leave", seat }),
        sure(
          viewer,
          `Make ${seat} the GM`,
          "They will see every secret, and you will be a player. This cannot be undone.",
          { do: "hand-over", to: seat },
        ),
        shown && button(`Clear ${seat}'s display name`, () => viewer.send({ do: "rename", seat })),
      ),
    );
  return rows.length > 0 && fold("Remove a player, or hand over", rows);
}

/**
 * A button for what no undo takes back. It asks first.
 * @param {Viewer} viewer
 * @param {string} label
 * @param {string} warning
 * @param {Order} order
 */
export function sure(viewer, label, warning, order) {
  const asking = viewer.view.asking === label;
  const toggle = () => viewer.show("asking", asking ? null : label);
  const send = async () => (await viewer.send(order)) && viewer.show("asking", null);
  return [
    button(label, toggle, { key: label, "aria-expanded": asking }),
    asking && question(`${label}? ${warning}`, button("Yes, do it", send, { class: "fresh" }), button("No", toggle)),
  ];
}
