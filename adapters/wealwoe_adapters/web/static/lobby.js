// What the page shows with no seat: open a table, join one by its link, or go back to one.

import { linkTo } from "./http.js";
import { linkIn } from "./link.js";
import { Notebook, notedTables } from "./notebook.js";
import { Opening } from "./opening.js";
import { forget, remembered, seatHash } from "./seats.js";
import { h } from "./table/dom.js";
import { button, fold, question, read, submit, text } from "./table/forms.js";
import { saveNotes, storedNotes } from "./table/storage.js";
import { counted, dated } from "./table/words.js";

/** @import { Seat } from "./seats.js" */

export class Lobby {
  trouble = "";
  /** The seat whose Forget was pressed. */
  #forgetting = "";
  #busy = false;
  #server;
  #redraw;

  /**
   * @param {URL} server
   * @param {() => void} redraw
   */
  constructor(server, redraw) {
    this.#server = server;
    this.#redraw = redraw;
    this.opening = new Opening(server, redraw);
  }

  sketch() {
    const seats = remembered();
    const notes = storedNotes(this.#redraw);
    return h(
      "div.lobby.stack",
      {},
      h(
        "header",
        {},
        h("img", { src: "static/icon.svg", alt: "", width: 72, height: 72 }),
        h("h1", {}, "wealwoe"),
        h("p.muted", {}, "One table of dice for your group, with every throw on the record."),
      ),
      this.trouble && h("p.panel.bad", { role: "alert", tabindex: -1 }, `⚠ ${this.trouble}`),
      seats.length > 0 &&
        h(
          "section.panel.stack",
          {},
          h("h2", {}, "Your tables"),
          h(
            "ul.stack",
            {},
            seats.map((seat) => this.#seatRow(seat, seats)),
          ),
          h("p.muted", {}, "Only this browser remembers them, and it may forget. Keep each one's link, from its Seats tab."),
        ),
      h("section.panel.stack", {}, h("h2", {}, "Open a table"), this.#openForm()),
      h(
        "section.panel.stack",
        {},
        h("h2", {}, "Join a table"),
        h(
          "form.fields",
          { onsubmit: this.#handler(({ link }) => location.assign(linkIn(link).href)) },
          text("The link that your GM sent you", "link", { required: true }),
          submit("Join"),
        ),
      ),
      notes && fold("Notes kept in this browser", notes),
    );
  }

  #openForm() {
    const onsubmit = this.#handler(async (fields) => {
      const { table, token } = await this.opening.open(fields);
      location.assign(linkTo(this.#server, table, token));
    });
    return h("form.fields", { onsubmit }, this.opening.fields("Open the table"));
  }

  /**
   * @param {Seat} seat
   * @param {Seat[]} seats
   */
  #seatRow(seat, seats) {
    const { table } = seat;
    const name = `${this.opening.titleOf(seat.rules)}, ${seat.seat ? `as ${seat.seat}` : "watching"}, at table ${table.slice(0, 8)}`;
    const when = dated(seat.when);
    const ask = (/** @type {string} */ about) => () => {
      this.#forgetting = about;
      this.#redraw();
    };
    // Notes belong to the table, so they go with its last seat.
    const last = !seats.some((other) => other !== seat && other.table === table);
    const asked = this.#forgetting === seatHash(seat);
    const notes = asked && last && notedTables().get(table);
    const drop = () => {
      forget(seat);
      if (last) new Notebook(table).forget();
      ask("")();
    };
    return h(
      "li.stack",
      { key: seatHash(seat) },
      h(
        "div.line",
        {},
        h("div", {}, h("a", { href: seatHash(seat) }, name), h("p.muted", {}, [when, ...seat.company].join(" · "))),
        button("Forget", ask(seatHash(seat)), { class: "quiet", "aria-label": `Forget ${name}` }),
      ),
      asked &&
        question(
          ["Without its link, you cannot get this seat back.", notes && ` Its ${counted(notes, "note")} will go too.`],
          button("Keep it", ask("")),
          notes && button("Save the notes", () => saveNotes(table, new Notebook(table))),
          button("Yes, forget it", drop),
        ),
    );
  }

  /** @param {(fields: Record<string, any>) => unknown} work */
  #handler(work) {
    return async (/** @type {SubmitEvent} */ event) => {
      event.preventDefault();
      if (this.#busy) return;
      this.#busy = true;
      try {
        await work(read(/** @type {HTMLFormElement} */ (event.target)));
      } catch (error) {
        this.trouble = /** @type {Error} */ (error).message;
        this.#redraw();
        /** @type {HTMLElement | null} */ (document.querySelector("[role=alert]"))?.focus();
      }
      this.#busy = false;
    };
  }
}
