// The witness's part in a throw, and the check of every witnessed result that goes by.

import { deviceOf } from "./notebook.js";
import { commitment, diceDue, witnessedFaces } from "./verify.js";

/** @import { Notebook } from "./notebook.js" */
/** @import { Alarm, LogRecord, ThrowWitnessed } from "./types.js" */
/** @typedef {{ seq: number, commitment: string, label: string, sides: number[], asker?: string }} Request */
/** @typedef {{ sides: number[], faces: number[] }} Landed */

const OTHER_NONCE =
  "This browser was to witness this throw, but its nonce is not this browser's. The host may have chosen the dice.";
const ABANDONED =
  "A throw that this browser answered was abandoned. If the nonce got through, the host knew those dice.";

/**
 * The browser of this seat's whose command asked for a throw, if one did.
 * @param {LogRecord} request
 * @param {string | null} seat
 */
export function askedBy({ command }, seat) {
  return command.by === seat ? deviceOf(command.id) : undefined;
}

/**
 * The events, with each witnessed or revealed throw that was continued as one.
 * @param {LogRecord["events"]} events
 */
function wholeThrows(events) {
  /** @type {LogRecord["events"][number][]} */
  const joined = [];
  for (const event of events) {
    const first = joined.at(-1);
    const goesOn = first?.type === "dice-revealed" || (first?.type === "dice-thrown" && first.grade === "witnessed");
    if (event.type === "dice-continued" && goesOn && event.sides.every((n) => n >= 0 && n <= 1000)) {
      const [sides, faces] = [[...first.sides, ...event.sides], [...first.faces, ...event.faces]];
      joined[joined.length - 1] = { ...first, sides, faces };
    } else joined.push(event);
  }
  return joined;
}

export class Witness {
  /** The faces that checked out, by roll. Those of no roll are under 0. @type {Map<number, number[]>} */
  checked = new Map();
  /** The throws in this seat's name that were answered elsewhere. @type {{ seq: number, roll: number | null }[]} */
  unconfirmed = [];
  /** @type {Map<number, Request>} */
  #requests = new Map();
  /** Hidden rolls, which can be checked once they are revealed. @type {Map<number, Request & { nonce: string }>} */
  #sealed = new Map();
  /** The commitment that this browser answered at each seq. @type {Map<number, string>} */
  #answered = new Map();
  #table;
  #notebook;
  #recordAt;
  #alarm;

  /**
   * @param {string} table
   * @param {Notebook} notebook
   * @param {(seq: number) => Promise<LogRecord | undefined>} recordAt
   * @param {(alarm: Alarm) => void} alarm
   */
  constructor(table, notebook, recordAt, alarm) {
    this.#table = table;
    this.#notebook = notebook;
    this.#recordAt = recordAt;
    this.#alarm = alarm;
    for (const note of notebook.notes()) {
      this.#answered.set(note.seq, note.commitment);
      if (note.roll && !note.done) this.#sealed.set(note.roll, note);
    }
  }

  /**
   * The nonce for the throw that a record requested. Its note is saved before it is returned.
   * @param {LogRecord} record
   */
  nonce(record) {
    const { seq } = record;
    const request = record.events.find((event) => event.type === "throw-requested");
    if (!request) return undefined;
    const { commitment, label, sides, roll } = request;
    const kept = this.#notebook.note(commitment);
    if (kept && (kept.seq !== seq || kept.hash !== record.hash)) {
      this.#alarm({ seq, message: "The host used a commitment again, knowing its nonce. It got none." });
      return undefined;
    }
    const nonce = this.#notebook.nonceFor(commitment);
    if (!kept) {
      const { hash } = record;
      this.#notebook.keepNote({ seq, hash, commitment, nonce, label, sides, roll, done: false });
    }
    if (!this.#answered.has(seq)) this.#answered.set(seq, commitment);
    return nonce;
  }

  /**
   * Check a record. Records come in order.
   * @param {LogRecord} record
   * @param {string | null} seat the seat that this client holds
   */
  async see(record, seat) {
    const { seq } = record;
    const events = wholeThrows(record.events);
    const mine = this.#notebook.note(this.#answered.get(seq) ?? "");
    if (mine && mine.hash !== record.hash) {
      this.#alarm({ seq, message: "This is not the record that you witnessed: the log was rewritten." });
    }
    const thrown = events.filter((event) => event.type === "dice-thrown");
    const witnessed = events.filter((event) => event.type === "throw-witnessed");
    const claimed = thrown.filter((event) => event.grade === "witnessed");
    const astray = events.some((event) => event.type === "dice-continued");
    if (astray || claimed.length > Math.min(1, witnessed.filter((event) => event.secret).length)) {
      this.#alarm({ seq, message: "These dice are called witnessed, but come with no proof." });
    }
    for (const event of events) {
      if (event.type === "throw-requested") {
        this.#requests.set(seq, { ...event, seq, asker: askedBy(record, seat) });
      } else if (event.type === "throw-abandoned") {
        const answered = this.#notebook.note(this.#answered.get(event.throw) ?? "");
        if (answered && !answered.done) this.#alarm({ seq, message: ABANDONED });
        this.#finish(answered?.commitment);
        this.#requests.delete(event.throw);
        if (event.roll) this.#sealed.delete(event.roll);
      } else if (event.type === "throw-witnessed") {
        await this.#witnessed(seq, event, thrown[0], seat);
      } else if (event.type === "dice-revealed" && event.grade === "witnessed") {
        const sealed = this.#sealed.get(event.roll);
        if (sealed) this.#check(seq, sealed, event.salt, sealed.nonce, event, event.roll);
        this.#sealed.delete(event.roll);
      }
    }
  }

  /**
   * @param {number} seq
   * @param {ThrowWitnessed} event
   * @param {Landed | undefined} landed
   * @param {string | null} seat
   */
  async #witnessed(seq, event, landed, seat) {
    const request = await this.#request(event.throw, seat);
    if (!request) return this.#alarm({ seq, message: "This throw was never requested." });
    if (event.nonce !== this.#notebook.nonceFor(request.commitment)) {
      const mine = event.by === seat;
      if (this.#notebook.note(request.commitment) || (mine && request.asker === this.#notebook.device)) {
        return this.#alarm({ seq, message: OTHER_NONCE });
      }
      if (mine) this.unconfirmed.push({ seq, roll: event.roll });
    }
    if (event.secret) this.#check(seq, request, event.secret, event.nonce, landed, event.roll);
    else if (event.roll) this.#sealed.set(event.roll, { ...request, nonce: event.nonce });
  }

  /**
   * What was requested, by this browser's own note if it has one.
   * @param {number} seq
   * @param {string | null} seat
   * @returns {Promise<Request | undefined>}
   */
  async #request(seq, seat) {
    const known = this.#notebook.note(this.#answered.get(seq) ?? "") ?? this.#requests.get(seq);
    this.#requests.delete(seq);
    if (known) return known;
    const record = await this.#recordAt(seq);
    const event = record?.events.find((e) => e.type === "throw-requested");
    return record && event && { ...event, seq, asker: askedBy(record, seat) };
  }

  /**
   * @param {number} seq
   * @param {Request} request
   * @param {string} secret
   * @param {string} nonce
   * @param {Landed | undefined} landed
   * @param {number | null} roll
   */
  #check(seq, request, secret, nonce, landed, roll) {
    const { label, sides } = request;
    if (commitment(this.#table, request.seq, secret, label, sides) !== request.commitment) {
      return this.#alarm({ seq, message: "The host's secret is not the one that it committed to." });
    }
    const due = diceDue(label, sides, landed?.faces ?? []) ?? landed?.sides ?? [];
    const all = [...sides, ...due.slice(sides.length)];
    const faces = witnessedFaces(secret, request.commitment, nonce, all).join(", ");
    const shown = landed?.faces.join(", ") ?? "nothing";
    if (faces !== shown || landed?.sides.join() !== all.join()) {
      return this.#alarm({ seq, message: `The dice show ${shown}, but the secret and nonce give ${faces}.` });
    }
    if (roll) this.#sealed.delete(roll);
    this.checked.set(roll ?? 0, [...(this.checked.get(roll ?? 0) ?? []), ...landed.faces]);
    this.#finish(request.commitment);
  }

  /** @param {string | undefined} commitment */
  #finish(commitment) {
    const note = this.#notebook.note(commitment ?? "");
    if (note && !note.done) this.#notebook.keepNote({ ...note, done: true });
  }
}
