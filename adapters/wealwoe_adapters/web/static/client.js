// One seat's connection to a table. It needs no DOM: any frontend can be built on it.

import { Connection } from "./connection.js";
import { evidenceFile } from "./evidence.js";
import { baseOf, linkTo, request } from "./http.js";
import { Notebook, pinOf } from "./notebook.js";
import { keysFor, publicKey, sign } from "./signer.js";
import { Timers } from "./timers.js";
import { THROWING } from "./vocabulary.js";
import { askedBy, Witness } from "./witness.js";

export { createTable, linkTo, RequestFailed } from "./http.js";

/** @import { Alarm, ClientEvents, Command, Emitter, LogRecord, Move, Question, ReplyTo, Role, Shelf, State, Status, Told } from "./types.js" */
/** @typedef {import("./http.js").Transport} Transport */

const STORY_KEPT = 2000;
const RECEIPT_SOON_MS = 2000;
const RECEIPT_EVERY_MS = 20_000;
const NONCE_RETRY_MS = 2000;
// For so long a command is signed anew if the game moves under it. Longer, and the host picks its moment.
const SIGN_AGAIN_MS = 10_000;
const LONGEST_SIGNED = 250_000; // bytes; a command that fits a message only without its signature goes so

const Target = /** @type {new () => Emitter<ClientEvents>} */ (EventTarget);

/**
 * Fires `record` (its `detail` is `{record, lines, old}`) once for each record, in order; `alarm`
 * when something from the host does not check out; and `change` when any public field has changed.
 */
export class TableClient extends Target {
  /** @type {Status} */
  status = "connecting";
  /** Why the client is not live, in a sentence. */
  trouble = "";
  /** @type {string | null} */
  seat = null;
  /** @type {Role | null} */
  role = null;
  /** The record that `state` and `legal` stand at. */
  seq = 0;
  /** @type {State | null} */
  state = null;
  /** @type {Command[]} */
  legal = [];
  /** Each of `legal` with its label and its roll. @type {Move[]} */
  moves = [];
  /** The seats that are connected. @type {string[]} */
  connected = [];
  /** The latest records, oldest first. @type {(Told & { old: boolean })[]} */
  story = [];
  /** @type {Alarm[]} */
  alarms = [];
  /** Why commands go unsigned, in a sentence, if they do. */
  unsigned = "";

  #token;
  #history;
  #transport;
  #witness;
  #connection;
  /** The last record received. @type {number | undefined} */
  #after;
  /** The log's last record when this client began. */
  #lastOld = 0;
  /** The pending throws that have been seen to. @type {Set<number>} */
  #answering = new Set();
  #timers = new Timers();
  #receiptAskedAt = -Infinity;
  #checks = Promise.resolve();
  /** @type {{ pair: CryptoKeyPair, key: string } | undefined} */
  #keys;
  /** Signed commands go one by one, after the key is found. @type {Promise<unknown>} */
  #sending;

  /**
   * @param {object} setup
   * @param {string | URL} setup.server
   * @param {string} setup.table
   * @param {string} setup.token
   * @param {number} [setup.history] how many earlier records to start with
   * @param {Shelf} [setup.storage] where notes and receipts are kept: `localStorage` by default
   * @param {Transport} [setup.transport] takes the place of `WebSocket` and `fetch`
   * @param {CryptoKeyPair | null} [setup.keys] the Ed25519 pair to sign with, in place of this browser's; null for none
   */
  constructor({ server, table, token, history = 0, storage, transport, keys }) {
    super();
    this.server = baseOf(server);
    this.table = table;
    /** Whether the table is kept in this browser, with no server. */
    this.local = Boolean(transport?.local);
    this.notebook = new Notebook(table, storage);
    this.#token = token;
    this.#history = history;
    this.#transport = transport;
    this.#sending = this.#findKeys(keys);
    this.#witness = new Witness(
      table,
      this.notebook,
      (seq) => this.#recordAt(seq),
      (alarm) => this.#alarm(alarm),
    );
    /** @type {import("./connection.js").Listener} */
    const listener = {
      greeting: async () => ({ token, after: (this.#after ??= await this.#start()) }),
      receive: (frame) => this.#receive(frame),
      changed: (status, trouble) => this.#statusChanged(status, trouble),
      pastTheEnd: () =>
        this.#alarm({ seq: this.#after ?? 0, message: "You saw this record, and the log now ends before it." }),
    };
    this.#connection = new Connection(this.#url("live"), listener, transport);
  }

  /**
   * The throws in this seat's name that this browser did not answer. Another device of the player's
   * did, or else the host chose the dice.
   * @returns {{ seq: number, roll: number | null }[]}
   */
  get unconfirmed() {
    return [...this.#witness.unconfirmed];
  }

  /**
   * Whether this client worked out each of these faces itself, from the proofs of a roll's throws.
   * @param {number} roll
   * @param {number[]} faces
   */
  hasChecked(roll, faces) {
    const left = [...(this.#witness.checked.get(roll) ?? [])];
    return faces.every((face) => left.includes(face) && left.splice(left.indexOf(face), 1));
  }

  /** Whether commands are signed, and if so by a key that the seat is known to own. */
  get signing() {
    if (!this.#keys || !this.seat) return "off";
    const devices = this.state?.devices?.filter(({ seat }) => seat === this.seat) ?? [];
    const own = devices.find(({ key }) => key === this.#keys?.key)?.standing === "own";
    return own || !devices.length ? "on" : "unvouched";
  }

  /** This seat's own link. */
  get link() {
    return linkTo(this.server, this.table, this.#token);
  }

  /**
   * Send a command. It gets a retry key, so it counts once however often the connection drops, and
   * if it throws it gets a witness, unless it has `faces` or says `witness: null`. It is signed, unless
   * `unsigned` says why not.
   * @param {Command} command
   * @returns {Promise<ReplyTo<Command>>} a refusal is a reply too: this never rejects
   */
  async send(command) {
    if (!this.state) await this.ready().catch(() => {});
    /** @type {Record<string, unknown>} */
    const message = { ...command, id: command.id ?? this.notebook.retryKey() };
    if (THROWING.includes(command.do) && !message.faces && message.witness === undefined) {
      message.witness = this.#chooseWitness(command);
    }
    // The whole table waits for a nonce, so that goes ahead of the queue.
    const queued = !this.unsigned && (command.do !== "nonce" || !this.#keys);
    const reply = queued ? (this.#sending = this.#sending.then(() => this.#post(message))) : this.#post(message);
    return /** @type {Promise<ReplyTo<Command>>} */ (reply);
  }

  /**
   * @template {Question} Asked
   * @param {Asked} question
   */
  ask(question) {
    const post = () => this.#connection.post(question);
    // Never ahead of a command that was sent before it, and is still being signed.
    return /** @type {Promise<ReplyTo<Asked>>} */ (this.unsigned ? post() : this.#sending.then(post));
  }

  /** Resolves once there is a `state`, and rejects if there never will be. @returns {Promise<void>} */
  ready() {
    return new Promise((resolve, reject) => {
      const look = () => {
        if (this.state) resolve();
        else if (this.#connection.ended) reject(new Error(this.trouble));
        else this.addEventListener("change", look, { once: true });
      };
      look();
    });
  }

  /**
   * One of this table's HTTP routes, such as `log`. It throws `RequestFailed`.
   * @param {string} route
   * @param {{ method?: string, body?: unknown }} [how]
   */
  fetch(route, how = {}) {
    return request(this.#url(route), { ...how, token: this.#token, transport: this.#transport });
  }

  /** Get a receipt for the log as it is now, and keep it. @returns {Promise<string>} */
  async receipt() {
    const { receipt } = await (await this.fetch("receipt")).json();
    return this.#keepReceipt(receipt);
  }

  /** On the socket, which costs the host far less than a new connection. Older hosts refuse that. */
  async #askForReceipt() {
    const reply = await this.#connection.post({ ask: "receipt" });
    if ("receipt" in reply) this.#keepReceipt(String(reply.receipt));
    else if (!reply.ok && reply.error.code === "bad-command") await this.receipt();
  }

  /** @param {string} receipt */
  #keepReceipt(receipt) {
    this.notebook.keepReceipt(receipt);
    this.#comparePin(receipt, this.#held(pinOf(receipt).seq));
    this.#changed();
    return receipt;
  }

  /** The log, and this browser's notes and receipts, as of one record: a file's name and its text. */
  evidence() {
    return evidenceFile(this);
  }

  close() {
    this.#connection.end("closed", "This client was closed.");
  }

  /** @param {CryptoKeyPair | null} [given] */
  async #findKeys(given) {
    try {
      if (this.local) throw new Error("this table is kept in this browser");
      if (given === null) throw new Error("this client was given no key");
      const pair = given ?? (await keysFor(this.table));
      this.#keys = { pair, key: await publicKey(pair) };
      this.#changed();
    } catch (error) {
      this.#stopSigning(/** @type {Error} */ (error).message);
    }
  }

  /** @param {string} why */
  #stopSigning(why) {
    this.#keys = undefined;
    this.unsigned = `Your commands are unsigned, as ${why}. That you sent them is the host's word.`;
    this.#changed();
  }

  /** @param {Record<string, unknown>} message */
  async #post(message) {
    let until;
    if (this.state && !this.state.devices && this.#keys) this.#stopSigning("this host is too old to take signatures");
    while (this.#keys && this.seat && !message.signature) {
      const { pair } = this.#keys;
      while (this.status !== "live" && !this.#connection.ended) {
        await new Promise((resolve) => this.addEventListener("change", resolve, { once: true }));
      }
      const seen = this.seq;
      const head = this.#held(seen)?.hash ?? (await this.#hashAt(seen));
      if (typeof head !== "string") return head;
      until ??= performance.now() + SIGN_AGAIN_MS;
      const moment = { table: this.table, seen, head };
      const signature = await sign(pair, { ...message, by: this.seat }, moment).catch(() => undefined);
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

  /** @param {string} route */
  #url(route) {
    return new URL(`tables/${encodeURIComponent(this.table)}/${route}`, this.server);
  }

  /** Where to follow from: early enough to see how each throw that this browser witnessed ended. */
  async #start() {
    const { seq } = await (await this.fetch("records?limit=0")).json();
    this.#lastOld = seq;
    const open = this.notebook.notes().filter((note) => !note.done && note.seq > seq - STORY_KEPT);
    return Math.max(0, Math.min(seq - this.#history, ...open.map((note) => note.seq - 1)));
  }

  /**
   * @param {Status} status
   * @param {string} trouble
   */
  #statusChanged(status, trouble) {
    Object.assign(this, { status, trouble });
    if (this.#connection.ended) {
      this.legal = [];
      this.moves = [];
      this.#timers.stop();
    }
    this.#changed();
  }

  /** @param {any} frame */
  #receive(frame) {
    if (frame.type === "hello") {
      this.#greeted(frame);
    } else if (frame.type === "record") {
      this.#recorded(frame);
    } else if (frame.type === "state") {
      const { seq, state, legal = [], moves = [] } = frame;
      Object.assign(this, { seq, state, legal, moves });
      if (this.seat !== null) this.role = this.seat === state.gm ? "gm" : "player"; // a table can change hands
      this.#answerThrows();
      this.#wantReceipt();
    } else if (frame.type === "presence") {
      this.connected = frame.connected;
    }
    this.#changed();
  }

  /** @param {{ seat: string | null, role: Role }} hello */
  #greeted({ seat, role }) {
    Object.assign(this, { seat, role });
    const last = this.story.at(-1)?.record;
    const receipt = this.notebook.receipts().at(-1);
    this.#inTurn(async () => {
      if (last && (await this.#fetchRecord(last.seq))?.hash !== last.hash) {
        this.#alarm({ seq: last.seq, message: "The log no longer holds this record as you saw it." });
      }
      if (receipt) this.#comparePin(receipt, (await this.#fetchRecord(pinOf(receipt).seq)) ?? null);
    });
  }

  /** @param {Told} told */
  #recorded({ record, lines }) {
    const next = (this.#after ?? 0) + 1;
    if (record.seq < next) return;
    if (record.seq > next) return this.#connection.lost();
    this.#after = record.seq;
    const told = { record, lines, old: record.seq <= this.#lastOld };
    this.story.push(told);
    if (this.story.length > STORY_KEPT) this.story.shift();
    this.#inTurn(() => this.#witness.see(record, this.seat), record.seq);
    this.dispatchEvent(new CustomEvent("record", { detail: { ...told } }));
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
        if (!seq || this.#connection.ended) return;
        this.#alarm({ seq, message: `This could not be checked: ${error.message}` });
      })
      .then(() => this.#changed());
  }

  #answerThrows() {
    const mine = (this.state?.throws ?? []).filter(({ witness }) => witness === this.seat);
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
    const { device } = this.notebook;
    const asker = askedBy(record, this.seat);
    if (asker && asker !== device) return undefined;
    const claim = asker ? undefined : await this.#connection.post({ claim: seq, device });
    if (claim && !claim.ok) return claim;
    const nonce = this.#witness.nonce(record);
    return nonce ? this.send({ do: "nonce", throw: seq, nonce }) : undefined;
  }

  /**
   * A player witnesses their own dice, and the connected players take turns at the GM's.
   * @param {Command} command
   */
  #chooseWitness(command) {
    const state = this.state;
    if (!state) return undefined;
    const silent = command.do === "abandon" ? state.throws.map((pending) => pending.witness) : [];
    const present = state.seats
      .filter(({ seat, side, away }) => side === "party" && !away && !silent.includes(seat))
      .map(({ seat }) => seat);
    if (this.role === "player") return this.seat;
    const ready = present.filter((seat) => this.connected.includes(seat));
    return ready.length ? ready[this.seq % ready.length] : undefined;
  }

  #wantReceipt() {
    if (this.local || this.#timers.has("receipt")) return;
    // Soon after a lull, so that a lone roll is pinned before it can be rewritten.
    const wait = Math.max(RECEIPT_SOON_MS, this.#receiptAskedAt + RECEIPT_EVERY_MS - performance.now());
    this.#timers.set("receipt", wait, () => {
      if (this.notebook.receipts().some((receipt) => pinOf(receipt).hash === this.#held(this.seq)?.hash)) return;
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
      this.notebook.keepDisputed(receipt);
      this.#alarm({ seq, message: "The log differs from a receipt that the host signed for it." });
    }
  }

  /** @param {number} seq */
  #held(seq) {
    return this.story[seq - (this.story[0]?.record.seq ?? 0)]?.record;
  }

  /** @param {number} seq */
  async #recordAt(seq) {
    return this.#held(seq) ?? this.#fetchRecord(seq);
  }

  /**
   * @param {number} seq
   * @returns {Promise<LogRecord | undefined>}
   */
  async #fetchRecord(seq) {
    const reply = await this.ask({ ask: "records", after: seq - 1, limit: 1 });
    if (!reply.ok) throw new Error(reply.error.message);
    return reply.records[0];
  }

  /** @param {Alarm} alarm */
  #alarm(alarm) {
    if (this.alarms.some(({ seq, message }) => seq === alarm.seq && message === alarm.message)) return;
    this.alarms.push(alarm);
    this.dispatchEvent(new CustomEvent("alarm", { detail: alarm }));
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
