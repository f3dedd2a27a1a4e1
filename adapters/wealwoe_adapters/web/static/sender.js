// A client's messages on their way out: in order, and signed where they can be.

import { keysFor, publicKey, sign } from "./signer.js";

/** @import { TableClient } from "./client.js" */
/** @import { Connection } from "./connection.js" */
/** @import { LogRecord, Question, ReplyTo } from "./types.js" */
/**
 * What a client lends to its parts.
 * @typedef {object} Inside
 * @property {Connection} connection
 * @property {(seq: number) => LogRecord | undefined} held a record of its story
 * @property {() => void} changed
 */

// For so long a command is signed anew if the game moves under it. Longer, and the host picks its moment.
const SIGN_AGAIN_MS = 10_000;
const LONGEST_SIGNED = 250_000; // bytes; a command that fits a message only without its signature goes so

export class Sender {
  #client;
  #own;
  #connection;
  /** @type {{ pair: CryptoKeyPair, key: string } | undefined} */
  #keys;
  /** Signed commands go one by one, after the key is found. @type {Promise<unknown>} */
  #sending;

  /**
   * @param {TableClient} client
   * @param {Inside} own
   * @param {CryptoKeyPair | null} [keys]
   */
  constructor(client, own, keys) {
    this.#client = client;
    this.#own = own;
    this.#connection = own.connection;
    this.#sending = this.#findKeys(keys);
  }

  /** The public key that commands are signed with, if they are. */
  get key() {
    return this.#keys?.key;
  }

  /** @param {Record<string, unknown>} command */
  send(command) {
    // The whole table waits for a nonce, so that goes ahead of the queue.
    const queued = !this.#client.unsigned && (command.do !== "nonce" || !this.#keys);
    return queued ? (this.#sending = this.#sending.then(() => this.#post(command))) : this.#post(command);
  }

  /**
   * Never ahead of a command that was sent before it, and is still being signed.
   * @param {Question} question
   */
  ask(question) {
    const post = () => this.#connection.post(question);
    return this.#client.unsigned ? post() : this.#sending.then(post);
  }

  /** @param {CryptoKeyPair | null} [given] */
  async #findKeys(given) {
    try {
      if (this.#client.local) throw new Error("this table is kept in this browser");
      if (given === null) throw new Error("this client was given no key");
      const pair = given ?? (await keysFor(this.#client.table));
      this.#keys = { pair, key: await publicKey(pair) };
      this.#own.changed();
    } catch (error) {
      this.#stopSigning(/** @type {Error} */ (error).message);
    }
  }

  /** @param {string} why */
  #stopSigning(why) {
    this.#keys = undefined;
    this.#client.unsigned = `Your commands are unsigned, as ${why}. That you sent them is the host's word.`;
    this.#own.changed();
  }

  /** @param {Record<string, unknown>} message */
  async #post(message) {
    let until;
    const { state } = this.#client;
    if (state && !state.devices && this.#keys) this.#stopSigning("this host is too old to take signatures");
    while (this.#keys && this.#client.seat && !message.signature) {
      const { pair } = this.#keys;
      while (this.#client.status !== "live" && !this.#connection.ended) {
        await new Promise((resolve) => this.#client.addEventListener("change", resolve, { once: true }));
      }
      const seen = this.#client.seq;
      const head = this.#own.held(seen)?.hash ?? (await this.#hashAt(seen));
      if (typeof head !== "string") return head;
      until ??= performance.now() + SIGN_AGAIN_MS;
      const moment = { table: this.#client.table, seen, head };
      const signature = await sign(pair, { ...message, by: this.#client.seat }, moment).catch(() => undefined);
      const signed = { ...message, signature };
      if (!signature || new Blob([JSON.stringify(signed)]).size > LONGEST_SIGNED) break;
      const reply = await this.#connection.post(signed);
      const code = reply.ok ? "" : reply.error.code;
      if (code === "cannot-verify") this.#stopSigning("this host cannot check signatures");
      else if (code !== "stale" || performance.now() > until) return reply;
    }
    return this.#connection.post(message);
  }

  /** A record's hash, or the refusal to give it. @param {number} seq */
  async #hashAt(seq) {
    const reply = /** @type {ReplyTo<{ ask: "records" }>} */ (
      await this.#connection.post({ ask: "records", after: seq - 1, limit: 1 })
    );
    return reply.ok ? (reply.records[0]?.hash ?? "") : reply;
  }
}
