// A client's watch on its host: it answers throws, checks each record, and compares the log with receipts.

import { pinOf } from "./notebook.js";
import { Timers } from "./timers.js";
import { askedBy, Witness } from "./witness.js";

/** @import { TableClient } from "./client.js" */
/** @import { Inside } from "./sender.js" */
/** @import { Alarm, LogRecord } from "./types.js" */

const RECEIPT_SOON_MS = 2000;
const RECEIPT_EVERY_MS = 20_000;
const NONCE_RETRY_MS = 2000;

export class Checker {
  #client;
  #own;
  /** The pending throws that have been seen to. @type {Set<number>} */
  #answering = new Set();
  #timers = new Timers();
  #receiptAskedAt = -Infinity;
  #checks = Promise.resolve();

  /**
   * @param {TableClient} client
   * @param {Inside} own
   */
  constructor(client, own) {
    this.#client = client;
    this.#own = own;
    this.witness = new Witness(
      client.table,
      client.notebook,
      (seq) => this.#recordAt(seq),
      (alarm) => this.alarm(alarm),
    );
  }

  /** @param {LogRecord} record */
  recorded(record) {
    this.#inTurn(() => this.witness.see(record, this.#client.seat), record.seq);
  }

  stateChanged() {
    this.#answerThrows();
    this.#wantReceipt();
  }

  stop() {
    this.#timers.stop();
  }

  /** On each new socket: the log must still hold what was seen on the last. */
  greeted() {
    const last = this.#client.story.at(-1)?.record;
    const receipt = this.#client.notebook.receipts().at(-1);
    this.#inTurn(async () => {
      if (last && (await this.#fetchRecord(last.seq))?.hash !== last.hash) {
        this.alarm({ seq: last.seq, message: "The log no longer holds this record as you saw it." });
      }
      if (receipt) this.#comparePin(receipt, (await this.#fetchRecord(pinOf(receipt).seq)) ?? null);
    });
  }

  /**
   * Checks may have to fetch a record, and must still run in order.
   * @param {() => Promise<void>} check
   * @param {number} [seq] the record that is at fault if the check cannot even be made
   */
  #inTurn(check, seq) {
    this.#checks = this.#checks
      .then(check)
      .catch((error) => {
        if (!seq || this.#own.connection.ended) return;
        this.alarm({ seq, message: `This could not be checked: ${error.message}` });
      })
      .then(() => this.#own.changed());
  }

  #answerThrows() {
    const mine = (this.#client.state?.throws ?? []).filter(({ witness }) => witness === this.#client.seat);
    const due = mine.filter((pending) => !this.#answering.has(pending.throw));
    this.#answering = new Set(mine.map((pending) => pending.throw));
    for (const { throw: seq } of due) {
      const again = () => {
        this.#answering.delete(seq);
        this.#timers.set("nonce", NONCE_RETRY_MS, () => this.#answerThrows());
      };
      // After the checks of the records so far, but without holding up the later ones.
      // Any refusal may pass, apart from the one that says that another device has the throw.
      this.#checks
        .then(() => this.#answer(seq))
        .then((reply) => reply && !reply.ok && reply.error.code !== "conflict" && again(), again);
    }
  }

  /**
   * Given two nonces, a host could choose between two throws. So only one of a seat's browsers
   * answers: the one that asked for the throw, or else the first to claim it.
   * @param {number} seq
   */
  async #answer(seq) {
    const record = await this.#recordAt(seq);
    if (!record) return undefined;
    const { device } = this.#client.notebook;
    const asker = askedBy(record, this.#client.seat);
    if (asker && asker !== device) return undefined;
    const claim = asker ? undefined : await this.#own.connection.post({ claim: seq, device });
    if (claim && !claim.ok) return claim;
    const nonce = this.witness.nonce(record);
    return nonce ? this.#client.send({ do: "nonce", throw: seq, nonce }) : undefined;
  }

  #wantReceipt() {
    if (this.#client.local || this.#timers.has("receipt")) return;
    // Soon after a lull, so that a lone roll is pinned before it can be rewritten.
    const wait = Math.max(RECEIPT_SOON_MS, this.#receiptAskedAt + RECEIPT_EVERY_MS - performance.now());
    this.#timers.set("receipt", wait, () => {
      const head = this.#own.held(this.#client.seq)?.hash;
      if (this.#client.notebook.receipts().some((receipt) => pinOf(receipt).hash === head)) return;
      this.#receiptAskedAt = performance.now();
      this.#askForReceipt().catch(() => {}); // one that fails is made up for by the next
    });
  }

  /**
   * @param {string} receipt
   * @param {LogRecord | null | undefined} record null if the log has none, undefined if not known
   */
  #comparePin(receipt, record) {
    const { seq, hash } = pinOf(receipt);
    if (record !== undefined && record?.hash !== hash) {
      this.#client.notebook.keepDisputed(receipt);
      this.alarm({ seq, message: "The log differs from a receipt that the host signed for it." });
    }
  }

  /** On the socket, which costs the host far less than a new connection. Older hosts refuse that. */
  async #askForReceipt() {
    const reply = await this.#own.connection.post({ ask: "receipt" });
    if ("receipt" in reply) this.keepReceipt(String(reply.receipt));
    else if (!reply.ok && reply.error.code === "bad-command") await this.#client.receipt();
  }

  /** @param {string} receipt */
  keepReceipt(receipt) {
    this.#client.notebook.keepReceipt(receipt);
    this.#comparePin(receipt, this.#own.held(pinOf(receipt).seq));
    this.#own.changed();
    return receipt;
  }

  /** @param {number} seq */
  async #recordAt(seq) {
    return this.#own.held(seq) ?? this.#fetchRecord(seq);
  }

  /**
   * @param {number} seq
   * @returns {Promise<LogRecord | undefined>}
   */
  async #fetchRecord(seq) {
    const reply = await this.#client.ask({ ask: "records", after: seq - 1, limit: 1 });
    if (!reply.ok) throw new Error(reply.error.message);
    return reply.records[0];
  }

  /** @param {Alarm} alarm */
  alarm(alarm) {
    if (this.#client.alarms.some(({ seq, message }) => seq === alarm.seq && message === alarm.message)) return;
    this.#client.alarms.push(alarm);
    this.#client.dispatchEvent(new CustomEvent("alarm", { detail: alarm }));
    this.#own.changed();
  }
}
