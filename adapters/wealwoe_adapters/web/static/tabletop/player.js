// A player's side: asking for a seat, and what they are waiting for.

import { LONGEST_NAME, wish } from "../admission.js";
import { h } from "../table/dom.js";
import { button, fold, submit, text } from "../table/forms.js";
import { panel, Side } from "./side.js";

/** @import { Applicant } from "../admission.js" */

/** @extends {Side<Applicant>} */
export class PlayerSide extends Side {
  above() {
    const { asking, table, tokens } = this.pocket.kept;
    const named = this.room.table;
    if (asking) return this.#waitingPanel(asking);
    if (this.seated && (!named || named === table)) {
      return this.client()?.role === "spectator" && fold("You are watching. Take a seat", this.#askForm(false), this.#byLink());
    }
    if (!named) return panel("No table yet", h("p", {}, "The GM has not tied this room to a table."), this.#byLink());
    const back =
      named !== table && tokens[named] && button("Go back to your seat there", () => this.attempt(() => this.pocket.keep({ table: named })));
    if (!this.seated) return panel("Take a seat", back, this.#askForm(), this.#byLink());
    return panel(
      "The room names another table",
      h("p", {}, "You are still at the one below.", this.room.anyoneTies && " Any player can change what the room names, so check with the GM."),
      back,
      fold("Ask for a new seat", this.#askForm()),
    );
  }

  #askForm(orWatch = true) {
    const value = this.room.me.name.slice(0, LONGEST_NAME);
    return this.form(
      ({ seat = "" }) => this.half.ask(seat),
      text("Your name at the table", "seat", { required: true, maxlength: LONGEST_NAME, value }),
      h(
        "div.row",
        {},
        submit("Ask for a seat", { class: "primary" }),
        orWatch && button("Ask to watch", () => this.attempt(() => this.half.ask(null))),
      ),
    );
  }

  #byLink() {
    return fold("I have a link", this.linkForm("Your link", (seat) => this.pocket.sit(seat)));
  }

  /** @param {{ seat: string | null, heard?: boolean }} asking */
  #waitingPanel({ seat, heard }) {
    let why = `The GM is here, but their browser has not answered. If this stays, ask them to reload ${this.room.product}.`;
    if (heard) why = "The GM has been told, and answers in their wealwoe window.";
    if (!this.room.others.some(({ isGm }) => isGm)) why = "The GM is not in the room, and will get your request on coming in.";
    return panel(
      "Waiting for the GM",
      h("p", { role: "status" }, `You have asked ${wish(seat)}.`),
      h("p.muted", {}, why),
      h("div.row", {}, button("Withdraw", () => this.attempt(() => this.half.withdraw()))),
    );
  }
}
