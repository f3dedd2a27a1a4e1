// The GM's side: tie the room to a table, and answer those who ask for a seat.

import { Opening } from "../opening.js";
import { h } from "../table/dom.js";
import { button, fold } from "../table/forms.js";
import { counted } from "../table/words.js";
import { panel, serversPage, Side } from "./side.js";

/** @import { Request, Usher } from "../admission.js" */
/** @import { State } from "../types.js" */

/** @extends {Side<Usher>} */
export class GmSide extends Side {
  #opening = new Opening(this.room.server, this.redraw);

  above() {
    const requests = this.half.requests(this.room.others);
    if (!this.seated) {
      const lost =
        "This room has a table, but this browser holds no GM's link that opens it. Paste one, or open a new table. " +
        `For a new link, the server's host runs: wealwoe serve --gm-link ${this.room.table}`;
      return panel(
        "Tie this room to a table",
        this.room.table && h("p", {}, lost),
        requests.length > 0 && h("p", {}, `You can then answer ${counted(requests.length, "request")} to join.`),
        this.#tieForms(),
      );
    }
    const { table = "" } = this.pocket.kept;
    const state = this.client()?.state;
    return [
      this.room.table !== table &&
        panel(
          "The room no longer names your table",
          h("p", {}, `Another GM ${this.room.anyoneTies ? "or a player " : ""}has changed it. `, "You are still at your own table, and the seats that you grant are there."),
          h("div.row", {}, button("Put it back", () => this.attempt(() => this.room.tie(table)), { class: "primary" })),
        ),
      state &&
        requests.length > 0 &&
        h("section.panel.attention", { "aria-label": "Requests" }, h("ul.stack", {}, requests.map((request) => this.#row(request, state)))),
    ];
  }

  below() {
    const warning = h("p.muted", {}, "Players will have to ask for their seats there. This table is kept.");
    return this.seated && h("div", { key: this.pocket.kept.table }, fold("Tie this room to another table", warning, this.#tieForms()));
  }

  /** @param {{ table: string, token: string }} seat */
  async #tie(seat) {
    // The token first: if the tabletop refuses, the new table is not lost.
    this.pocket.sit(seat);
    await this.room.tie(seat.table);
  }

  #tieForms() {
    const { table: shown, tokens } = this.pocket.kept;
    const earlier = Object.entries(tokens)
      .filter(([table]) => table !== shown)
      .map(([table, token]) => button(`Back to table ${table.slice(0, 8)}`, () => this.attempt(() => this.#tie({ table, token })), { key: table }));
    return [
      this.form(async (fields) => this.#tie(await this.#opening.open(fields)), this.#opening.fields("Open a new table")),
      h("p.muted", {}, "Or use a table that you have opened on ", serversPage(this.room.server), "."),
      this.linkForm("The GM's link", async ({ table, token, role }) => {
        if (role !== "gm") throw new Error(`That is a ${role}'s link. Yours is under Seats, as “Your own link”.`);
        await this.#tie({ table, token });
      }),
      h("div.row", {}, earlier),
    ];
  }

  /**
   * @param {Request} request
   * @param {State} state
   */
  #row(request, state) {
    const { from, seat, hash } = request;
    const { grant, warnings } = this.half.doubts(request, state, this.room.others);
    const granting = (/** @type {string} */ label) => button(label, () => this.attempt(() => this.half.grant(request)), { class: "primary" });
    return h(
      "li.stack",
      { key: JSON.stringify([from.id, seat, hash]) },
      h("p", {}, h("strong", {}, h("bdi", {}, from.name)), seat === null ? " asks to watch." : [" asks for the seat “", h("bdi", {}, seat), "”."]),
      warnings.map((warning) => h("p.bad", {}, `⚠ ${warning}`)),
      h("div.row", {}, grant === "at-once" && granting("Grant"), button("Decline", () => this.attempt(() => this.half.decline(request)))),
      // Two clicks, so that a request changed under the pointer cannot take a seat.
      grant === "second-look" && fold("I know who this is", h("div.row", {}, granting("Grant it anyway"))),
    );
  }
}
