// One seat's connection to a table. It needs no DOM: any frontend can be built on it.

import { Checker } from "./checker.js";
import { Connection } from "./connection.js";
import { evidenceFile } from "./evidence.js";
import { baseOf, linkTo, request } from "./http.js";
import { Notebook } from "./notebook.js";
import { Sender } from "./sender.js";
import { THROWING } from "./vocabulary.js";

export { createTable, linkTo, RequestFailed } from "./http.js";

/** @import { Alarm, ClientEvents, Command, Emitter, Move, Question, ReplyTo, Role, Shelf, State, Status, Told } from "./types.js" */
/** @typedef {import("./http.js").Transport} Transport */

const STORY_KEPT = 2000;

const Target = /** @type {new () => Emitter<ClientEvents>} */ (EventTarget);

/**
 * One seat at a table. It reconnects by itself, with no record missed or repeated, and witnesses throws.
 * Tabs of one browser share their notes, and count as one device.
 * @fires record Once for each record, in order. Its `detail` is `{record, lines, old}`; `old` marks one from before the client began.
 * @fires alarm Something from the host does not check out. Its `detail` is `{seq, message}`.
 * @fires change A public field has changed.
 */
export class TableClient extends Target {
  /** `connecting`, `live`, `reconnecting`, `refused` or `closed`. @type {Status} */
  status = "connecting";
  /** Why the client is not live, in a sentence. */
  trouble = "";
  /** Whose token this is. A spectator has no seat. @type {string | null} */
  seat = null;
  /** `gm`, `player` or `spectator`. @type {Role | null} */
  role = null;
  /** The record that `state` and `legal` stand at. */
  seq = 0;
  /** The table now, as this seat may see it. @type {State | null} */
  state = null;
  /** This seat's moves, ready to send. @type {Command[]} */
  legal = [];
  /** Each of `legal` with its label and its roll. @type {Move[]} */
  moves = [];
  /** The seats that are connected. @type {string[]} */
  connected = [];
  /** The last 2,000 records with their sentences, oldest first. @type {(Told & { old: boolean })[]} */
  story = [];
  /** Each warning so far. @type {Alarm[]} */
  alarms = [];
  /** Why commands go unsigned, in a sentence, if they do. */
  unsigned = "";
  /** Whether the table is kept in this browser, with no server. */
  local;
  /** This browser's notes and receipts. `notebook.text()` gives them as JSON Lines. */
  notebook;

  #token;
  #history;
  #transport;
  #connection;
  #sender;
  #checker;
  /** The last record received. @type {number | undefined} */
  #after;
  /** The log's last record when this client began. */
  #lastOld = 0;

  /**
   * @param {object} setup
   * @param {string | URL} setup.server
   * @param {string} setup.table
   * @param {string} setup.token
   * @param {number} [setup.history] how many earlier records to start with: none by default
   * @param {Shelf} [setup.storage] where notes and receipts are kept: `localStorage` by default
   * @param {Transport} [setup.transport] takes the place of `WebSocket` and `fetch`
   * @param {CryptoKeyPair | null} [setup.keys] the Ed25519 pair to sign with, in place of this browser's; null for none
   */
  constructor({ server, table, token, history = 0, storage, transport, keys }) {
    super();
    this.server = baseOf(server);
    this.table = table;
    this.local = Boolean(transport?.local);
    this.notebook = new Notebook(table, storage);
    this.#token = token;
    this.#history = history;
    this.#transport = transport;
    /** @type {import("./connection.js").Listener} */
    const listener = {
      greeting: async () => ({ token, after: (this.#after ??= await this.#start()) }),
      receive: (frame) => this.#receive(frame),
      changed: (status, trouble) => this.#statusChanged(status, trouble),
      pastTheEnd: () =>
        this.#checker.alarm({ seq: this.#after ?? 0, message: "You saw this record, and the log now ends before it." }),
    };
    this.#connection = new Connection(this.#url("live"), listener, transport);
    const own = {
      connection: this.#connection,
      held: (/** @type {number} */ seq) => this.story[seq - (this.story[0]?.record.seq ?? 0)]?.record,
      changed: () => this.#changed(),
    };
    this.#sender = new Sender(this, own, keys);
    this.#checker = new Checker(this, own);
  }

  /**
   * The throws in this seat's name that this browser did not answer. Another device of the player's
   * did, or else the host chose the dice. They raise no alarm, so show them.
   * @returns {{ seq: number, roll: number | null }[]}
   */
  get unconfirmed() {
    return [...this.#checker.witness.unconfirmed];
  }

  /**
   * Whether this client worked out each of these faces itself, from the proofs of a roll's throws.
   * @param {number} roll
   * @param {number[]} faces
   */
  hasChecked(roll, faces) {
    const left = [...(this.#checker.witness.checked.get(roll) ?? [])];
    return faces.every((face) => left.includes(face) && left.splice(left.indexOf(face), 1));
  }

  /** Whether commands are signed, and if so by a key that the seat is known to own. */
  get signing() {
    if (!this.#sender.key || !this.seat) return "off";
    const devices = this.state?.devices?.filter(({ seat }) => seat === this.seat) ?? [];
    const own = devices.find(({ key }) => key === this.#sender.key)?.standing === "own";
    return own || !devices.length ? "on" : "unvouched";
  }

  /** This seat's own link. */
  get link() {
    return linkTo(this.server, this.table, this.#token);
  }

  /**
   * Send a command. It gets a retry key, so it counts once however often the connection drops, and
   * if it throws it gets a witness, unless it has `faces` or says `witness: null`. It is signed, unless
   * `unsigned` says why not. Offline it waits, so disable a button until its reply.
   * One over 256 KiB is refused as `too-large`.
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
    return /** @type {Promise<ReplyTo<Command>>} */ (this.#sender.send(message));
  }

  /**
   * Ask a question. The reply's type follows from what was asked.
   * @template {Question} Asked
   * @param {Asked} question
   */
  ask(question) {
    return /** @type {Promise<ReplyTo<Asked>>} */ (this.#sender.ask(question));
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
    return this.#checker.keepReceipt(receipt);
  }

  /** The log, and this browser's notes and receipts, as of one record: a file's name and its text. */
  evidence() {
    return evidenceFile(this);
  }

  /** Disconnect for good. */
  close() {
    this.#connection.end("closed", "This client was closed.");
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
      this.#checker.stop();
    }
    this.#changed();
  }

  /** @param {any} frame */
  #receive(frame) {
    if (frame.type === "hello") {
      Object.assign(this, { seat: frame.seat, role: frame.role });
      this.#checker.greeted();
    } else if (frame.type === "record") {
      this.#recorded(frame);
    } else if (frame.type === "state") {
      const { seq, state, legal = [], moves = [] } = frame;
      Object.assign(this, { seq, state, legal, moves });
      if (this.seat !== null) this.role = this.seat === state.gm ? "gm" : "player"; // a table can change hands
      this.#checker.stateChanged();
    } else if (frame.type === "presence") {
      this.connected = frame.connected;
    }
    this.#changed();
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
    this.#checker.recorded(record);
    this.dispatchEvent(new CustomEvent("record", { detail: { ...told } }));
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

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}
