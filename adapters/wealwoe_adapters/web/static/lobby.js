// What the page shows with no seat: open a table, join one by its link, or go back to one.

import { createTable, linkTo, RequestFailed } from "./http.js";
import { Notebook, notedTables } from "./notebook.js";
import { forget, keptKey, remembered, seatHash } from "./seats.js";
import { h } from "./table/dom.js";
import { button, check, fold, read, select, submit, text } from "./table/forms.js";
import { saveNotes, storedNotes } from "./table/storage.js";
import { counted, title } from "./table/words.js";
import { CHOICES, DEFAULT_OPTIONS } from "./vocabulary.js";

/** @import { Seat } from "./seats.js" */
/** @import { RulesName } from "./types.js" */

/** @type {Record<string, string>} */
const ABOUT = {
  "weal-woe": "2d10 and two bowls of dice: each die that you add ends up in the other side's bowl.",
  "2d10": "Two d10s in the d20's place, with degrees of success, extra dice and inspiration.",
  "2d10-simple": "Two d10s in the d20's place, and little else.",
  d20: "The plain d20, with advantage and disadvantage.",
  "dice-chain": "A check die, stepped up and down a chain of sizes, against the GM's target die.",
  actlite: "2d6 against a passing score, with three kinds of crit.",
};
/** @type {Record<string, string>} */
const OPTIONS = {
  typed_dice: "Allow typed physical dice",
  player_rolls: "Players can roll uncalled",
  degrees: "Degrees of success",
  extra_dice: "Advantage adds one die",
  degree_cap: "Cap degrees at −2 and 3",
  ones_match: "Two 1s are a matching crit",
  roll_low: "Encounters on a low roll",
  rest_resets_alarm: "Resting resets the alarm",
};

export class Lobby {
  trouble = "";
  /** @type {RulesName} */
  #rules = "weal-woe";
  #needsKey = false;
  #key = keptKey();
  /** The seat whose Forget was pressed. */
  #forgetting = "";
  #opening = false;
  #server;
  #redraw;

  /**
   * @param {URL} server
   * @param {() => void} redraw
   */
  constructor(server, redraw) {
    this.#server = server;
    this.#redraw = redraw;
    // If this fails, opening a table will say why.
    fetch(new URL("health", server))
      .then(async (response) => (this.#needsKey = (await response.json()).needs_key))
      .then(redraw, () => {});
  }

  /** @param {string} key from the server's secret link, or "" once it is refused */
  takeKey(key) {
    this.#key = keptKey(key);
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
          { onsubmit: this.#handler(({ link }) => this.#join(link)) },
          text("The link that your GM sent you", "link", { required: true }),
          submit("Join"),
        ),
      ),
      notes && fold("Notes kept in this browser", notes),
    );
  }

  #openForm() {
    const onchange = (/** @type {Event} */ { target }) => {
      this.#rules = /** @type {RulesName} */ (/** @type {HTMLSelectElement} */ (target).value);
      this.#redraw();
    };
    const { chain, ...switches } = DEFAULT_OPTIONS[this.#rules];
    const boxes = Object.entries({ ...switches, typed_dice: false }).map(([name, checked]) =>
      check(OPTIONS[name] ?? title(name), `options.${name}`, { checked }),
    );
    const open = this.#handler(async ({ gm, key = this.#key, options }) => {
      if (!gm) throw new Error("Give your name.");
      const off = Object.fromEntries(Object.keys(switches).map((name) => [name, false]));
      if (key && !/^[!-~]+$/.test(key))
        throw new Error("A server's key has only ASCII letters, digits and signs.");
      const { table, token } = await createTable(
        this.#server,
        { gm, rules: this.#rules, options: { ...off, ...options } },
        key,
      ).catch((error) => {
        if (!(error instanceof RequestFailed && [401, 403].includes(error.status))) throw error;
        const stale = this.#key && "The link for starting tables no longer works. Get the server's latest, or its key.";
        this.takeKey("");
        this.#needsKey = true;
        throw new Error(stale || (error.status === 401 ? "That is not the server's key." : error.message));
      });
      location.assign(linkTo(this.#server, table, token));
    });
    return h(
      "form.fields",
      { onsubmit: open },
      text("Your name, as GM", "gm", { required: true, maxlength: 100, value: "GM" }),
      select("Rules", "rules", CHOICES.RulesName, { value: this.#rules, onchange }),
      h("p.muted", {}, ABOUT[this.#rules]),
      this.#needsKey && !this.#key && text("The server's key", "key", { required: true, type: "password" }),
      fold(
        "Options",
        h("p.muted", {}, "These are fixed once the table is open."),
        h("div.options", {}, boxes),
        text("The chain of target dice", "options.chain", {
          "data-kind": "numbers",
          value: `${chain}`.replaceAll(",", " "),
        }),
      ),
      submit("Open the table", { class: "primary" }),
    );
  }

  /**
   * @param {Seat} seat
   * @param {Seat[]} seats
   */
  #seatRow(seat, seats) {
    const { table } = seat;
    const name = `${title(seat.rules)}, ${seat.seat ? `as ${seat.seat}` : "watching"}, at table ${table.slice(0, 8)}`;
    const when = new Date(seat.when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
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
        h(
          "div.advice.stack",
          {},
          h(
            "p",
            { role: "alert" },
            "Without its link, you cannot get this seat back.",
            notes && ` Its ${counted(notes, "note")} will go too.`,
          ),
          h(
            "div.row",
            {},
            button("Keep it", ask("")),
            notes && button("Save the notes", () => saveNotes(table, new Notebook(table))),
            button("Yes, forget it", drop),
          ),
        ),
    );
  }

  /** @param {string} link */
  #join(link) {
    // Chat programs wrap a link in brackets or end it with a stop.
    const found = link.match(/https?:\/\/[^\s#]+#table=\w+&token=[\w-]+/)?.[0];
    if (!found)
      throw new Error("That is not a seat's link, which ends in #table=…&token=…. Paste all of it.");
    location.assign(found);
  }

  /** @param {(fields: Record<string, any>) => unknown} work */
  #handler(work) {
    return async (/** @type {SubmitEvent} */ event) => {
      event.preventDefault();
      if (this.#opening) return;
      this.#opening = true;
      try {
        await work(read(/** @type {HTMLFormElement} */ (event.target)));
      } catch (error) {
        this.trouble = /** @type {Error} */ (error).message;
        this.#redraw();
        /** @type {HTMLElement | null} */ (document.querySelector("[role=alert]"))?.focus();
      }
      this.#opening = false;
    };
  }
}
