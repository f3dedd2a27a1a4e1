// One person's stay in a room: what goes on whether or not anything is drawn. The popover and the
// background page each have one, and they share a pocket, so either can see a request through.

import { Applicant, ASK_EVERY_MS, Usher } from "../admission.js";
import { Pocket } from "../pocket.js";
import { awaited } from "../table/status.js";

/** @import { Person, Said } from "../admission.js" */
/** @import { TableClient } from "../client.js" */
/** @import { Room } from "./room.js" */

export const SERVER = new URL("../..", import.meta.url);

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

  /** Each role has its own pocket, so that Owlbear's GM role alone opens no table. */
  #takeRole() {
    const { id, me } = this.room;
    const pocket = new Pocket(`wealwoe-owlbear ${SERVER.pathname} ${id} ${me.isGm ? "gm" : "player"}`);
    const setup = { server: SERVER, pocket, me: me.id, say: (/** @type {Said} */ said) => this.room.say(said) };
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
    // Both frames hear of a request, but only the first to hear an answer ends the wait.
    if (half instanceof Usher) this.onrequest(news);
    else this.room.notify(news);
  }
}
