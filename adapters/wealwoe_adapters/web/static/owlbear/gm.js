// The GM's side: tie the room to a table, and answer those who ask for a seat.

import { RequestFailed } from "../http.js";
import { Opening } from "../opening.js";
import { h } from "../table/dom.js";
import { button, fold } from "../table/forms.js";
import { plain, twinOf } from "../table/seating.js";
import { isHex } from "./room.js";
import { LONGEST_NAME, panel, SERVER, Side } from "./side.js";

/** @import { Answer, Ask, Said } from "./room.js" */
/** @import { Player } from "./sdk.js" */
/** @typedef {Ask & { from: Player }} Request */

const ANSWERS_KEPT = 200;

export class GmSide extends Side {
  /** One for each player, so that nobody can fill the list. @type {Map<string, Request>} */
  #requests = new Map();
  #opening = new Opening(SERVER, this.redraw);

  get waiting() {
    return this.#open().length;
  }

  start() {
    this.room.say({ say: "who-asks" });
  }

  repeat() {}

  /**
   * @param {Said} said
   * @param {Player} from
   */
  hear(said, from) {
    if (said.say === "withdraw") this.#requests.delete(from.id);
    if (from.role === "GM" && "to" in said && this.#requests.get(said.to)?.hash === said.hash) this.#requests.delete(said.to);
    if (said.say !== "ask" || !isHex(said.hash, 32) || !(said.seat === null || isName(said.seat))) return;
    const { answers, table } = this.pocket.kept;
    const given = answers.find((answer) => answer.to === from.id && answer.hash === said.hash && answer.table === table);
    if (given) return this.room.say(given);
    if (!this.#requests.has(from.id)) this.room.notify(`${from.name} asks to join the dice table.`);
    this.#requests.set(from.id, { say: "ask", seat: said.seat, hash: said.hash, from });
  }

  above() {
    if (!this.seated) {
      const lost = "This room has a table, but this browser holds no GM's link that opens it. Paste one, or open a new table.";
      return panel("Tie this room to a table", this.room.table && h("p", {}, lost), this.#tieForms());
    }
    const { table = "" } = this.pocket.kept;
    const requests = this.client()?.state ? this.#open() : [];
    return [
      this.room.table !== table &&
        panel(
          "The room no longer names your table",
          h("p", {}, "Another GM or a player has changed it. You are still at your own table, and the seats that you grant are there."),
          h("div.row", {}, button("Put it back", () => this.attempt(() => this.room.tie(table)), { class: "primary" })),
        ),
      requests.length > 0 &&
        h("section.panel.attention", { "aria-label": "Requests" }, h("ul.stack", {}, requests.map((request) => this.#row(request)))),
    ];
  }

  below() {
    const warning = h("p.muted", {}, "Players will have to ask for their seats there. This table is kept.");
    return this.seated && h("div", { key: this.pocket.kept.table }, fold("Tie this room to another table", warning, this.#tieForms()));
  }

  /** The requests of those who are still in the room. */
  #open() {
    return [...this.#requests.values()].filter(({ from }) => this.room.others.some(({ id }) => id === from.id));
  }

  /** @param {{ table: string, token: string }} seat */
  async #tie(seat) {
    // The token first: if Owlbear refuses, the new table is not lost.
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
      h("p.muted", {}, "Or use a table that you have opened on ", h("a", { href: SERVER.href, target: "_blank" }, "the server's page"), "."),
      this.linkForm("The GM's link", async ({ table, token, role }) => {
        if (role !== "gm") throw new Error(`That is a ${role}'s link. Yours is under Seats, as “Your own link”.`);
        await this.#tie({ table, token });
      }),
      h("div.row", {}, earlier),
    ];
  }

  /** @param {Request} request */
  #row(request) {
    const { from, seat, hash } = request;
    const seats = this.#seats();
    const twin = seat === null ? undefined : twinOf(seat, seats);
    const namesake = this.room.others.some(({ id, name }) => id !== from.id && plain(name) === plain(from.name));
    const grant = (/** @type {string} */ label) => button(label, () => this.attempt(() => this.#grant(request)), { class: "primary" });
    const decline = button("Decline", () => this.attempt(() => this.#answer(request, "declined")));
    let choices = [h("div.row", {}, grant("Grant"), decline)];
    if (seat === this.client()?.state?.gm) {
      choices = [h("p.bad", {}, "⚠ That is your own seat, which is never granted from here."), h("div.row", {}, decline)];
    } else if (twin !== undefined) {
      const warning = twin === seat ? "That seat is taken. Whoever is granted it can play it too." : `That is a new seat, easily mistaken for “${twin}”.`;
      // Two clicks, so that a request changed under the pointer cannot take a seat.
      choices = [h("p.bad", {}, `⚠ ${warning}`), h("div.row", {}, decline), fold("I know who this is", h("div.row", {}, grant("Grant it anyway")))];
    }
    return h(
      "li.stack",
      { key: JSON.stringify([from.id, seat, hash]) },
      h("p", {}, h("strong", {}, h("bdi", {}, from.name)), seat === null ? " asks to watch." : [" asks for the seat “", h("bdi", {}, seat), "”."]),
      namesake && h("p.bad", {}, "⚠ Someone else in the room goes by that name."),
      choices,
    );
  }

  /** With those just granted, which the table may not have told of yet. */
  #seats() {
    const { answers, table } = this.pocket.kept;
    const granted = answers.flatMap((answer) => (answer.say === "granted" && answer.table === table && answer.seat) || []);
    return [...(this.client()?.state?.seats ?? []).map(({ seat }) => seat), ...granted];
  }

  /** @param {Request} request */
  async #grant(request) {
    const client = this.client();
    if (!client) return;
    try {
      await client.fetch("tokens", { method: "POST", body: { seat: request.seat, token_hash: request.hash } });
    } catch (error) {
      if (!(error instanceof RequestFailed && error.code === "conflict")) throw error;
      this.#answer(request, "spoiled");
      throw new Error(`Someone copied ${request.from.name}'s request and was granted it under another name. It is being sent again.`);
    }
    this.#answer(request, "granted");
  }

  /**
   * @param {Request} request
   * @param {Answer["say"]} say
   */
  #answer({ from, hash, seat }, say) {
    const { answers, table = "" } = this.pocket.kept;
    const answer = { say, to: from.id, hash, seat, table };
    this.pocket.keep({ answers: [...answers, answer].slice(-ANSWERS_KEPT) });
    if (this.#requests.get(from.id)?.hash === hash) this.#requests.delete(from.id);
    this.room.say(answer);
  }
}

/** @param {unknown} seat */
function isName(seat) {
  return typeof seat === "string" && seat.length > 0 && seat.length <= LONGEST_NAME;
}
