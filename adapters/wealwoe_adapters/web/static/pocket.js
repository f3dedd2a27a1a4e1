// What this browser keeps about one room of a tabletop, where no other browser can read it.

/** @import { Answer } from "./admission.js" */

/**
 * @typedef {object} Kept
 * @property {string} [table] the table on show
 * @property {Record<string, string>} tokens by table, so that changing tables loses no seat
 * @property {{ seat: string | null, token: string, heard?: boolean }} [asking] a player's request, and whether a GM got it
 * @property {string} [declined] a sentence, if the last request was declined
 * @property {Answer[]} answers a GM's, to repeat to whoever missed one
 */

export class Pocket {
  /** False once something could not be saved, and so lasts only while this page is open. */
  durable = true;
  /** @type {Kept} */
  #kept = { tokens: {}, answers: [] };
  #key;

  /** @param {string} key in `localStorage` */
  constructor(key) {
    this.#key = key;
    this.keep({});
  }

  /** Read afresh, since another frame may have changed it. A storage that was wiped loses nothing that is in use. */
  get kept() {
    try {
      const saved = this.durable && localStorage.getItem(this.#key);
      if (saved) this.#kept = { tokens: {}, answers: [], ...JSON.parse(saved) };
      else if (this.durable) this.#save();
    } catch {
      // A frame on another site may be denied storage. `keep` finds that out.
    }
    return this.#kept;
  }

  /** The seat on show. */
  get seat() {
    const { table, tokens } = this.kept;
    return table && tokens[table] ? { table, token: tokens[table] } : undefined;
  }

  /** @param {Partial<Kept>} change */
  keep(change) {
    this.#kept = { ...this.kept, ...change };
    this.#save();
  }

  /** @param {{ table: string, token: string }} seat */
  sit({ table, token }) {
    this.keep({ table, tokens: { ...this.kept.tokens, [table]: token }, asking: undefined, declined: undefined });
  }

  #save() {
    try {
      localStorage.setItem(this.#key, JSON.stringify(this.#kept));
    } catch {
      this.durable = false;
    }
  }
}
