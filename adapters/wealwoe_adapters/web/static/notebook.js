// What this browser keeps about one table: its notes as a witness, and the host's receipts.

import { sha256Hex } from "./verify.js";

/** @import { Note, Shelf } from "./types.js" */

const RECEIPTS = 100;
const DISPUTED = 20;

/** @param {number} bytes */
export function randomHex(bytes) {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * The browser that made a retry key, if one did.
 * @param {string | null | undefined} key
 */
export function deviceOf(key) {
  return key?.match(/^web\.([0-9a-f]{12})\./)?.[1];
}

/** How many notes `localStorage` holds for each table, the most first. */
export function notedTables() {
  /** @type {Map<string, number>} */
  const counts = new Map();
  try {
    for (const key of Object.keys(localStorage)) {
      const table = key.match(/^wealwoe\/([^/]+)\/note\//)?.[1];
      if (table) counts.set(table, (counts.get(table) ?? 0) + 1);
    }
  } catch {
    // Storage that is denied holds none.
  }
  return new Map([...counts].sort((a, b) => b[1] - a[1]));
}

export class Notebook {
  /** @type {Map<string, string>} */
  #unsaved = new Map();
  #shelf;
  #table;
  #prefix;
  /** @type {string | undefined} */
  #lastSecret;

  /**
   * @param {string} table
   * @param {Shelf} [shelf] `localStorage` by default
   */
  constructor(table, shelf) {
    this.#table = table;
    this.#prefix = `wealwoe/${table}/`;
    try {
      this.#shelf = shelf ?? globalThis.localStorage;
    } catch {
      // A frame on another site may be denied storage altogether.
    }
    this.#secret();
    // Written now, since a storage that has filled up still lets a value be replaced.
    if (!this.#get("partial")) this.#set("partial", "0");
  }

  /** Whether this seat may have notes that are not here: cleared, never stored, or another device's. */
  get partial() {
    return this.shared || this.#get("partial") === "1";
  }

  /** False while something could not be saved, and so lasts only while this page is open. */
  get durable() {
    return this.#unsaved.size === 0;
  }

  /** Try once more to save what could not be. */
  saveAgain() {
    for (const [key, value] of [...this.#unsaved]) this.#set(key, value);
  }

  /**
   * Drop the notes and receipts that a file holds. A throw that has not ended keeps its note, and the
   * latest receipt stays, to show a log that is wound back.
   * @param {string} saved what `text` gave
   */
  clear(saved) {
    const lines = saved.split("\n").filter(Boolean).map((line) => JSON.parse(line));
    const latest = this.receipts().at(-1);
    this.#set("partial", "1");
    for (const { commitment, receipt } of lines) {
      if (commitment && this.note(commitment)?.done) this.#remove(`note/${commitment}`);
      if (receipt && receipt !== latest) this.#remove(receiptKey(receipt));
    }
  }

  /** Drop every note and receipt. The secret stays, so that old throws are still known as this browser's. */
  forget() {
    for (const key of ["note/", "receipt/", "disputed/"].flatMap((kind) => this.#keys(kind))) this.#remove(key);
    this.#set("partial", "1");
  }

  /**
   * This browser's nonce for a commitment. It follows from a secret that never leaves the browser,
   * so that two tabs cannot send two nonces and let the host choose between them.
   * @param {string} commitment
   */
  nonceFor(commitment) {
    return this.note(commitment)?.nonce ?? sha256Hex(`ww1/nonce ${commitment} ${this.#secret()}`);
  }

  /**
   * @param {string} commitment
   * @returns {Note | undefined}
   */
  note(commitment) {
    const text = this.#get(`note/${commitment}`);
    return text ? JSON.parse(text) : undefined;
  }

  /** @returns {Note[]} */
  notes() {
    const notes = this.#keys("note/").map((key) => JSON.parse(this.#get(key) ?? ""));
    return notes.sort((a, b) => a.seq - b.seq);
  }

  /** @param {Note} note */
  keepNote(note) {
    this.#set(`note/${note.commitment}`, JSON.stringify(note));
    if (!this.durable) this.#set("partial", "1");
  }

  /** Oldest first. */
  receipts() {
    const keys = [...this.#keys("receipt/"), ...this.#keys("disputed/")];
    return [...new Set(keys.map((key) => this.#get(key) ?? ""))].sort((a, b) => pinOf(a).seq - pinOf(b).seq);
  }

  /** @param {string} receipt */
  keepReceipt(receipt) {
    this.#set(receiptKey(receipt), receipt);
    const held = this.receipts();
    if (held.length <= RECEIPTS) return;
    // The latest covers all before it. The older ones only help to say where a rewrite is.
    for (let place = 1; place < held.length / 2; place += 2) this.#remove(receiptKey(held[place]));
  }

  /**
   * Keep a receipt that the log contradicts for good, however many come after it.
   * @param {string} receipt
   */
  keepDisputed(receipt) {
    if (this.#keys("disputed/").length < DISPUTED) this.#set(`disputed/${receiptKey(receipt)}`, receipt);
  }

  /** This browser's name at this table. It is public, and says nothing of its nonces. */
  get device() {
    return sha256Hex(`ww1/device ${this.#secret()}`).slice(0, 12);
  }

  /** A new `id` for a command. It tells the seat's other browsers which one sent it. */
  retryKey() {
    return `web.${this.device}.${randomHex(10)}`;
  }

  /** Whether the player has said that another device of theirs witnesses too. */
  get shared() {
    return this.#get("shared") === "yes";
  }

  set shared(on) {
    this.#set("shared", on ? "yes" : "no");
  }

  /** Whether the GM has put their link somewhere safe. It is asked again if the storage is wiped. */
  get linkKept() {
    return this.#get("link-kept") === "yes";
  }

  set linkKept(kept) {
    this.#set("link-kept", kept ? "yes" : "no");
  }

  /** The JSON Lines that `wealwoe audit --notes` reads. */
  text() {
    const table = this.#table;
    const lines = [
      ...this.notes().map(({ seq, hash, commitment, nonce }) => ({ table, seq, hash, commitment, nonce })),
      ...this.receipts().map((receipt) => ({ receipt })),
    ];
    return lines.map((line) => `${JSON.stringify(line)}\n`).join("");
  }

  /** It is put back if the storage is wiped in mid-game, or this browser would disown its own throws. */
  #secret() {
    const kept = this.#get("secret");
    if (!kept && this.#lastSecret) this.#set("partial", "1");
    this.#lastSecret = kept ?? this.#lastSecret ?? randomHex(32);
    if (!kept) this.#set("secret", this.#lastSecret);
    return this.#lastSecret;
  }

  /** @param {string} key */
  #remove(key) {
    this.#unsaved.delete(key);
    this.#shelf?.removeItem(this.#prefix + key);
  }

  /** @param {string} key */
  #get(key) {
    return this.#unsaved.get(key) ?? this.#shelf?.getItem(this.#prefix + key) ?? null;
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  #set(key, value) {
    try {
      if (!this.#shelf) throw new Error("no storage");
      this.#shelf.setItem(this.#prefix + key, value);
      this.#unsaved.delete(key);
    } catch {
      this.#unsaved.set(key, value);
    }
  }

  /** @param {string} kind */
  #keys(kind) {
    const keys = new Set([...this.#unsaved.keys()].filter((key) => key.startsWith(kind)));
    for (let place = 0; place < (this.#shelf?.length ?? 0); place++) {
      const key = this.#shelf?.key(place);
      if (key?.startsWith(this.#prefix + kind)) keys.add(key.slice(this.#prefix.length));
    }
    return [...keys];
  }
}

/**
 * The record that a receipt pins.
 * @param {string} receipt
 */
export function pinOf(receipt) {
  const [, , count, hash] = receipt.split(".");
  return { seq: Number(count), hash };
}

/**
 * Two receipts that differ at one count are proof of two histories, so both are kept.
 * @param {string} receipt
 */
function receiptKey(receipt) {
  const { seq, hash } = pinOf(receipt);
  return `receipt/${seq}/${hash}`;
}
