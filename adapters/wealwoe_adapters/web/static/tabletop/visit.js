// One person's stay in a tabletop's room: what goes on whether or not anything is drawn. Several
// frames may each have one. They share a pocket, so any of them can see a request through.

import { Applicant, ASK_EVERY_MS, Usher } from "../admission.js";
import { Pocket } from "../pocket.js";
import { awaited } from "../table/status.js";

/** @import { Person, Said } from "../admission.js" */
/** @import { TableClient } from "../client.js" */

/**
 * What a tabletop provides.
 * @typedef {object} Room
 * @property {URL} server
 * @property {string} product the tabletop's name
 * @property {string} pocketKey another for each role, so that the tabletop's GM role alone opens no table
 * @property {boolean} anyoneTies whether a player can change which table the room names
 * @property {string | null} table the one that it names
 * @property {Person} me
 * @property {Person[]} others
 * @property {() => void} onchange
 * @property {(said: Said, sender: Person) => void} onmessage
 * @property {(table: string) => Promise<unknown>} tie
 * @property {(said: Said) => void} say to everyone
 * @property {(text: string) => void} notify
 * @property {(text: string) => void} badge
 */

export class Visit {
  /** @type {(sentence: string) => void} */
  onrequest = () => {};
  /** @type {(error: unknown) => void} */
  ontrouble = () => {};

  /** @type {{ pocket: Pocket, half: Usher | Applicant }} */
  #role;
  #onchange;
  #due = false;

  /**
   * @param {Room} room one that has been entered
   * @param {() => TableClient | undefined} onchange acts on the change, and gives the client of the pocket's seat
   */
  constructor(room, onchange) {
    this.room = room;
    this.#onchange = onchange;
    this.#role = this.#takeRole();
    room.onchange = () => {
      if (room.me.isGm !== this.half instanceof Usher) this.#role = this.#takeRole();
      this.changed();
    };
    room.onmessage = (said, sender) => void this.#hear(said, sender).catch(this.ontrouble).finally(this.changed);
    addEventListener("storage", this.changed);
    setInterval(() => this.half instanceof Applicant && this.half.repeat(), ASK_EVERY_MS);
    this.changed();
  }

  get pocket() {
    return this.#role.pocket;
  }

  get half() {
    return this.#role.half;
  }

  /** Not on an animation frame: a hidden frame gets none. */
  changed = () => {
    if (this.#due) return;
    this.#due = true;
    queueMicrotask(() => {
      this.#due = false;
      const client = this.#onchange();
      const waiting = this.half instanceof Usher && this.half.requests(this.room.others).length;
      const myMove = client?.state && client.seat && awaited(client.state).has(client.seat);
      this.room.badge(waiting ? `${waiting}` : myMove ? "!" : "");
    });
  };

  #takeRole() {
    const { server, pocketKey, me } = this.room;
    const pocket = new Pocket(pocketKey);
    const setup = { server, pocket, me: me.id, say: (/** @type {Said} */ said) => this.room.say(said) };
    const half = me.isGm ? new Usher(setup) : new Applicant(setup);
    if (half instanceof Usher) half.start();
    else half.repeat();
    return { pocket, half };
  }

  /**
   * @param {Said} said
   * @param {Person} sender
   */
  async #hear(said, sender) {
    const { half } = this;
    const news = await half.hear(said, sender);
    if (!news) return;
    // Every frame hears of a request, but only the first to hear an answer ends the wait.
    if (half instanceof Usher) this.onrequest(news);
    else this.room.notify(news);
  }
}
