// The Seats panel: one's own seat, and for the GM everyone's links.

import { CHOICES } from "../vocabulary.js";
import { h } from "./dom.js";
import { save } from "./files.js";
import { button, fold, select } from "./forms.js";
import { invitations, linksInUse } from "./invitations.js";
import { address, linkRow } from "./links.js";
import { otherSeats, ownSeat } from "./people.js";

/** @import { Viewer } from "./viewer.js" */

/** @param {Viewer} viewer */
export function seatsPanel(viewer) {
  const mine = viewer.state.seats.find(({ seat }) => seat === viewer.seat);
  const prefer = async (/** @type {Event} */ event) => {
    const field = /** @type {HTMLSelectElement} */ (event.target);
    if (!(await viewer.send({ do: "prefer", wait: field.value }))) field.value = mine?.wait ?? "";
  };
  return [
    viewer.isGm && [reminder(viewer), invitations(viewer), presence(viewer), otherSeats(viewer), linksInUse(viewer)],
    fold(
      "Your own link",
      h("p.muted", {}, "Keep it somewhere safe, since a browser may forget its seats. Whoever has it is you."),
      linkRow(viewer, "Your link", ownLink(viewer), () => kept(viewer)),
    ),
    ownSeat(viewer),
    mine &&
      h(
        "div.fields",
        {},
        select("Wait for me to add a die", "wait", CHOICES.Wait, { value: mine.wait, onchange: prefer }),
        !viewer.isGm && !mine.away && button("Step away", () => viewer.send({ do: "away" })),
      ),
  ];
}

/** @param {Viewer} viewer */
function ownLink(viewer) {
  return new URL(new URL(viewer.client.link).hash, address(viewer)).href;
}

/** @param {Viewer} viewer */
function kept(viewer) {
  viewer.client.notebook.linkKept = true;
  viewer.redraw();
}

/**
 * A wiped storage cannot be foreseen, and nobody at the table can give the GM a new link.
 * @param {Viewer} viewer
 */
function reminder(viewer) {
  const { notebook, table } = viewer.client;
  const download = () => {
    save(`gm-link-${table.slice(0, 8)}.txt`, new Blob([`${ownLink(viewer)}\n`], { type: "text/plain" }));
    kept(viewer);
  };
  return (
    !notebook.linkKept &&
    h(
      "div.advice.stack",
      {},
      h("p", {}, "A browser may forget your seat: Safari does after a week away. Your link is the way back in."),
      h("div.row", {}, button("Save it as a file", download), button("I have kept it", () => kept(viewer), { class: "quiet" })),
    )
  );
}

/** @param {Viewer} viewer */
function presence(viewer) {
  const buttons = viewer.state.seats
    .filter(({ side }) => side === "party")
    .map(({ seat, away }) =>
      button(`Mark ${seat} ${away ? "back" : "away"}`, () => viewer.send({ do: away ? "back" : "away", seat }), {
        key: seat,
      }),
    );
  return buttons.length > 0 && fold("Who is away", h("div.row", {}, buttons));
}
