// A checked log, in the shape of the client that the table's modules draw from.

/** @import { Engine } from "./engine.js" */
/** @import { State } from "../static/types.js" */

export class Game extends EventTarget {
  seat = null;
  role = "spectator";
  status = "live";
  moves = /** @type {const} */ ([]);
  unconfirmed = /** @type {const} */ ([]);
  #engine;

  /**
   * @param {Engine} engine
   * @param {{ seq: number, state: State, lines: string[][] }} end the last state, and the last records' sentences
   */
  constructor(engine, { seq, state, lines }) {
    super();
    this.#engine = engine;
    this.seq = seq;
    this.state = state;
    this.story = lines.map((told, place) => ({ record: { seq: seq - lines.length + place + 1 }, lines: told }));
    // Nobody is shown as offline, since a log does not say.
    this.connected = state.seats.map(({ seat }) => seat);
  }

  /** A card gets no tick. What is proven of a roll is in its story. */
  hasChecked() {
    return false;
  }

  /** @param {{ ask: string }} question */
  ask(question) {
    return this.#engine.ask(question).catch(({ message }) => ({ ok: false, error: { message } }));
  }

  /** @param {string} route the server's `state` or `story`, with its query */
  async fetch(route) {
    const [ask, query] = route.split("?");
    const numbers = [...new URLSearchParams(query)].map(([name, value]) => [name, Number(value)]);
    const answer = await this.#engine.ask({ ask, ...Object.fromEntries(numbers) });
    return { json: async () => answer };
  }

  close() {}
}
