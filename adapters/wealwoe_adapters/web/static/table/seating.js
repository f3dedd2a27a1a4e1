// The Seats panel: one's own seat, and for the GM everyone's links.

import { CHOICES } from "../vocabulary.js";
import { h } from "./dom.js";
import { save } from "./files.js";
import { button, fold, form, select, submit, text } from "./forms.js";
import { invitations, linksInUse } from "./invitations.js";
import { address, linkRow } from "./links.js";
import { otherSeats, ownSeat } from "./people.js";
import { plain, twinOf } from "./words.js";

/** @import { Viewer } from "./viewer.js" */

/** @param {Viewer} viewer */
export function seatsPanel(viewer) {
  const mine = viewer.state.seats.find(({ seat }) => seat === viewer.seat);
  const prefer = async (/** @type {Event} */ event) => {
    const field = /** @type {HTMLSelectElement} */ (event.target);
    if (!(await viewer.send({ do: "prefer", wait: field.value }))) field.value = mine?.wait ?? "";
  };
  const linked = !viewer.client.local;
  return [
    viewer.isGm && [
      linked ? [reminder(viewer), invitations(viewer)] : newPlayer(viewer),
      presence(viewer),
      otherSeats(viewer),
      linked && linksInUse(viewer),
    ],
    linked &&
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

/**
 * With no server there are no links: the page that holds the table shows its seats.
 * @param {Viewer} viewer
 */
function newPlayer(viewer) {
  const add = (/** @type {{ seat?: string }} */ { seat = "" }) => {
    if (!plain(seat)) return viewer.tell("Give the player's name.", true);
    const twin = twinOf(seat, viewer.state.seats.map((taken) => taken.seat));
    if (twin !== undefined) return viewer.tell(`“${twin}” already has a seat.`, true);
    return viewer.attempt("invite", async () => (await viewer.client.fetch("tokens", { method: "POST", body: { seat } })).ok);
  };
  return [
    h("p.muted", {}, "This browser alone keeps the game, and may forget it. Download the log under Proof."),
    form(
      viewer,
      "Add a player",
      add,
      text("Player's name", "seat", { required: true, maxlength: 100, "data-once": true }),
      h("div.row", {}, submit("Add a player", { class: "primary" })),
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
