// A second verifier for wealwoe logs, written from docs/log-format.md and docs/trust.md. It shares no
// code with the engine and knows no game rule: it checks the chain, receipts, seals and witnessed dice.
// Bytes cross its interface as hex, apart from the log itself.

/** @typedef {{seq: number | null, code: string, message: string}} Remark
 * @typedef {{table: string, seq: number, hash: string, commitment: string, nonce: string}} Note
 * @typedef {{table: string, count: number, head: string, key: string, signature: string}} Receipt
 * @typedef {{ok: boolean, table: string | null, records: number, head: string, witnessed: number,
 *   findings: Remark[], unchecked: Remark[]}} Verdict `findings` are faults, and `unchecked` is what
 *   could be neither confirmed nor refuted. `records` and `head` describe the sound part of the
 *   chain, and `witnessed` counts the dice that were derived again and matched. */

// Bytes

/** @param {string} text */
const utf8 = (text) => new TextEncoder().encode(text);

/** @param {Uint8Array} bytes */
const toHex = (bytes) => bytes.reduce((hex, byte) => hex + byte.toString(16).padStart(2, "0"), "");

/** @param {string} hex @param {number} [size] */
function fromHex(hex, size = hex.length >> 1) {
  if (hex.length !== 2 * size || /[^0-9a-f]/i.test(hex)) {
    throw new TypeError(`Expected ${size} bytes, as ${2 * size} hex digits.`);
  }
  return Uint8Array.from({ length: size }, (_, i) => parseInt(hex.slice(2 * i, 2 * i + 2), 16));
}

/** @param {ArrayLike<number>[]} parts */
function join(...parts) {
  const joined = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  parts.reduce((at, part) => (joined.set(part, at), at + part.length), 0);
  return joined;
}

/** Big-endian, and two's complement if negative. @param {number} size @param {number} value */
function int(size, value) {
  const bytes = new Uint8Array(size);
  for (let at = size - 1; at >= 0; at--, value = Math.floor(value / 256)) bytes[at] = value & 255;
  return bytes;
}

/** @param {Uint8Array} bytes */
const uint = (bytes) => bytes.reduce((value, byte) => value * 256 + byte, 0);

/** @param {readonly number[]} numbers */
const counted = (numbers) => join(int(2, numbers.length), ...numbers.map((n) => int(2, n)));

// SHA-256, HMAC and CRC-32. A page served over plain http has no crypto.subtle to ask.

const NUMBERS = Array.from({ length: 310 }, (_, i) => i + 2);
const PRIMES = NUMBERS.filter((n) => !NUMBERS.some((d) => d < n && n % d === 0));

/** The first 32 bits after the point of a root, found exactly. @param {number} n @param {bigint} k */
function rootBits(n, k) {
  let root = 0n;
  for (let bit = 1n << 36n; bit; bit >>= 1n) {
    if ((root | bit) ** k <= BigInt(n) << (32n * k)) root |= bit;
  }
  return Number(BigInt.asIntN(32, root));
}

const START = Int32Array.from(PRIMES.slice(0, 8), (prime) => rootBits(prime, 2n));
const ROUNDS = Int32Array.from(PRIMES, (prime) => rootBits(prime, 3n));
const w = new Int32Array(64); // the message schedule

/** @param {number} word @param {number} bits */
const turn = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** @param {ArrayLike<number>[]} parts */
function sha256(...parts) {
  const size = parts.reduce((sum, part) => sum + part.length, 0);
  const data = join(...parts, [0x80], new Uint8Array((55 - size) & 63), int(8, size * 8));
  const state = START.slice();
  for (let at = 0; at < data.length; ) {
    let a = state[0], b = state[1], c = state[2], d = state[3];
    let e = state[4], f = state[5], g = state[6], h = state[7];
    for (let i = 0; i < 64; i++) {
      if (i < 16) {
        w[i] = (data[at++] << 24) | (data[at++] << 16) | (data[at++] << 8) | data[at++];
      } else {
        const x = w[i - 15], y = w[i - 2];
        const mixed = (turn(x, 7) ^ turn(x, 18) ^ (x >>> 3)) + (turn(y, 17) ^ turn(y, 19) ^ (y >>> 10));
        w[i] = w[i - 16] + w[i - 7] + mixed;
      }
      const t = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + ROUNDS[i] + w[i];
      const u = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      h = g; g = f; f = e; e = (d + t) | 0;
      d = c; c = b; b = a; a = (t + u) | 0;
    }
    [a, b, c, d, e, f, g, h].forEach((word, i) => (state[i] += word));
  }
  return new Uint8Array(32).map((_, i) => state[i >> 2] >>> (24 - 8 * (i & 3)));
}

/** @param {Uint8Array} key At most 64 bytes. @param {ArrayLike<number>[]} parts */
function hmac(key, ...parts) {
  const padded = (/** @type {number} */ pad) => new Uint8Array(64).map((_, i) => pad ^ (key[i] ?? 0));
  return sha256(padded(0x5c), sha256(padded(0x36), ...parts));
}

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

// Proofs

/** The SHA-256 of a text's UTF-8. @param {string} text */
export const sha256Hex = (text) => toHex(sha256(utf8(text)));

const RECORD = utf8("ww1/record\0");

/** A record's hash. Here, as in all these functions, bytes are hex.
 * @param {string} previous @param {number} seq @param {string} body */
export const recordHash = (previous, seq, body) =>
  toHex(sha256(RECORD, fromHex(previous, 32), int(8, seq), fromHex(body)));

/** What binds the host to `secret`, for the throw that record `seq` requests.
 * @param {string} table @param {number} seq @param {string} secret
 * @param {string} label @param {readonly number[]} sides */
export function commitment(table, seq, secret, label, sides) {
  const text = utf8(label);
  const spec = join(int(2, text.length), text, counted(sides));
  return toHex(sha256(utf8("ww1/commit\0"), fromHex(table, 16), int(8, seq), fromHex(secret, 32), spec));
}

/** The sides of every die that a witnessed throw is due to have, given the faces that it showed.
 * A label may promise a formula, which can call for more dice than the `first`. Null if it does so
 * without listing its runs of dice: only the audit, which reads formulas, can then tell.
 * @param {string} label @param {readonly number[]} first @param {readonly number[]} faces
 * @returns {readonly number[] | null} */
export function diceDue(label, first, faces) {
  const promise = /\nformula(?: in \w+)?: [^\n]+(?:\n([^\n]+))?$/.exec(label);
  if (!promise) return first;
  /** @type {number[]} */
  const due = [];
  try {
    for (const [count, sides, again, goesOn] of JSON.parse(promise[1])) {
      for (let die = 0, left = count; left > 0 && due.length <= faces.length; die++, left--) {
        if ((goesOn || die < count) && again.includes(faces[due.length])) left++;
        due.push(sides);
      }
    }
  } catch {
    return null;
  }
  return due;
}

/** The faces that follow from the host's secret and the witness's nonce.
 * @param {string} secret @param {string} commitment @param {string} nonce
 * @param {readonly number[]} sides @returns {number[]} */
export function witnessedFaces(secret, commitment, nonce, sides) {
  const key = fromHex(secret, 32);
  const context = join(utf8("ww1/die\0"), fromHex(commitment, 32), fromHex(nonce, 32));
  return sides.map((n, die) => {
    if (!isDie(n)) throw new RangeError(`A die has 0 to 1,000 sides, not ${n}.`);
    for (let attempt = 0; n; attempt++) {
      const value = uint(hmac(key, context, int(4, die), int(4, attempt)).subarray(0, 4));
      if (value < 2 ** 32 - (2 ** 32 % n)) return (value % n) + 1;
    }
    return 0;
  });
}

/** @param {any} n */
const isDie = (n) => Number.isInteger(n) && n >= 0 && n <= 1000;

/** The public stand-in for a hidden DC (a number) or for hidden faces (a list).
 * @param {string} table @param {string} salt @param {number | readonly number[]} hidden */
export function seal(table, salt, hidden) {
  const content = typeof hidden === "number" ? [utf8("D"), int(4, hidden)] : [utf8("F"), counted(hidden)];
  return toHex(sha256(utf8("ww1/seal\0"), fromHex(table, 16), fromHex(salt, 32), ...content));
}

/** A receipt's `table`, `count`, `head`, `key` and `signature`, or null.
 * @param {string} line @returns {Receipt | null} */
export function parseReceipt(line) {
  const parts = /^wwr1\.([0-9a-f]{32})\.([1-9]\d{0,15})\.([0-9a-f]{64})\.([0-9a-f]{64})\.([0-9a-f]{128})$/
    .exec(line.replace(/\s/g, "").toLowerCase());
  if (!parts || !Number.isSafeInteger(+parts[2])) return null;
  return { table: parts[1], count: +parts[2], head: parts[3], key: parts[4], signature: parts[5] };
}

/** Whether the receipt's own key signed it, or null where WebCrypto has no Ed25519.
 * @param {Receipt} receipt @returns {Promise<boolean | null>} */
export async function checkSignature({ table, count, head, key, signature }) {
  const subtle = globalThis.crypto?.subtle;
  if (!subtle) return null;
  const signed = join(utf8("ww1/receipt\0"), fromHex(table), int(8, count), fromHex(head));
  try {
    const signer = await subtle.importKey("raw", fromHex(key), "Ed25519", false, ["verify"]);
    return await subtle.verify("Ed25519", signer, fromHex(signature), signed);
  } catch (error) {
    return /** @type {Error} */ (error).name === "NotSupportedError" ? null : false;
  }
}

// The file

const MAGIC = "8957574c4f470d0a1a0a";
const MAX_BODY = 16_777_216;
const LAST_COMMAND = 60, LAST_EVENT = 95;
const TABLE_STARTED = 1, KEY_DECLARED = 2, ROLL_CALLED = 9, DICE_THROWN = 12;
const THROW_REQUESTED = 56, THROW_WITNESSED = 57, THROW_ABANDONED = 58;
const DICE_SEALED = 59, DICE_REVEALED = 60, STRAY_REVEALED = 90, DC_REVEALED = 61, DICE_CONTINUED = 68;
const WITNESSED = 3; // its place among the grades
const DC_SEAL = 21; // its place in a roll's terms
const TEXT = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** A file that this verifier cannot judge: it is not a log, or a newer one. */
export class Unreadable extends Error {}

/** The part of MessagePack that a body may use. Bytes come out as they are. @param {Uint8Array} body */
function unpack(body) {
  let at = 0;
  /** @param {number} size */
  const take = (size) => {
    if (at + size > body.length) throw new RangeError("cut short");
    return body.subarray(at, (at += size));
  };
  /** @param {number} depth @returns {any} */
  const value = (depth) => {
    const [kind] = take(1);
    const sized = (/** @type {number} */ first, least = 1) => uint(take(least << (kind - first)));
    if (kind < 0x80) return kind;
    if (kind >= 0xe0) return kind - 256;
    if (kind === 0xc0) return null;
    if (kind === 0xc2 || kind === 0xc3) return kind === 0xc3;
    if (kind >= 0xc4 && kind <= 0xc6) return take(sized(0xc4));
    if (kind >= 0xcc && kind <= 0xcf) return sized(0xcc);
    if (kind >= 0xd0 && kind <= 0xd3) {
      const bytes = take(1 << (kind - 0xd0));
      return bytes[0] < 128 ? uint(bytes) : -1 - uint(bytes.map((byte) => ~byte));
    }
    if (kind >> 5 === 0b101) return TEXT.decode(take(kind & 31));
    if (kind >= 0xd9 && kind <= 0xdb) return TEXT.decode(take(sized(0xd9)));
    if (depth > 16 || (kind >> 4 !== 0x9 && kind >> 1 !== 0xdc >> 1)) throw new TypeError("not allowed");
    const items = /** @type {any[]} */ ([]), start = at - 1;
    for (let left = kind < 0xa0 ? kind & 15 : sized(0xdc, 2); left; left--) items.push(value(depth + 1));
    if (depth === 2) STORED.set(items, body.subarray(start, at));
    return items;
  };
  const whole = value(0);
  if (at !== body.length) throw new RangeError("bytes left over");
  return whole;
}

/** The bytes of each field of an event that is an array, as a seal may be over them.
 * @type {WeakMap<object, Uint8Array>} */
const STORED = new WeakMap();

/** A field that must be bytes, as hex. @param {unknown} field */
function hex(field) {
  if (!(field instanceof Uint8Array) || field.length > 32) throw new TypeError("not bytes");
  return toHex(field);
}

/** A field that must be sides or faces. @param {unknown} field @returns {number[]} */
function dice(field) {
  if (!Array.isArray(field) || field.length > 1000 || !field.every(isDie)) throw new TypeError("not dice");
  return field;
}

/** @param {readonly number[]} a @param {readonly number[]} b */
const same = (a, b) => a.length === b.length && a.every((n, i) => n === b[i]);

const CLOCK_SEALED = 91, CLOCK_REVEALED = 92;

// The checks

/** @typedef {(seq: number | null, code: string, message: string) => void} Say
 * @typedef {{seq: number, sides: number[], label: string, witness: string, commitment: string,
 *   roll: number | null, nonce?: string, secret?: string}} Throw
 * @typedef {{seq: number, seal: string, open?: boolean}} Sealed
 * @typedef {{sides: number[], faces: number[]}} More */

/** @type {More} */
const NO_MORE = { sides: [], faces: [] };

/** What has been promised so far, and whether each later event keeps the promise. */
class Promises {
  /** @type {string | null} */ table = null;
  /** @type {{seq: number, key: string}[]} */ keys = [];
  /** @type {Map<number, Throw>} */ pending = new Map();
  /** @type {Sealed[]} */ seals = [];
  /** @type {Map<string, Sealed & {sides?: number[], from?: Throw}>} */ bySeal = new Map();
  /** @type {Map<number, Sealed>} */ dcs = new Map();
  /** @type {Map<number, Sealed & {sides: number[], from?: Throw}>} */ sealed = new Map();
  /** @type {Map<number, Note[]>} */ notes = new Map();
  witnessed = 0;
  unnoted = 0;

  /** @param {Note[]} notes @param {Say} fault @param {Say} doubt */
  constructor(notes, fault, doubt) {
    for (const note of notes) this.notes.set(note.seq, [...(this.notes.get(note.seq) ?? []), note]);
    this.fault = fault;
    this.doubt = doubt;
  }

  /** @param {number} seq @param {any[][]} events */
  follow(seq, events) {
    if ((seq === 1) !== (events[0][0] === TABLE_STARTED)) throw new TypeError("a table starts once, and first");
    /** @type {Throw | undefined} */ let answered;
    for (const [at, [tag, ...fields]] of events.entries()) {
      const [next, , sides, faces] = events[at + 1] ?? [];
      const more = next === DICE_CONTINUED ? { sides: dice(sides), faces: dice(faces) } : NO_MORE;
      if (more.sides.length !== more.faces.length) throw new TypeError("not dice");
      if (more !== NO_MORE && tag !== DICE_REVEALED && !(tag === DICE_THROWN && answered)) {
        this.fault(seq, "dice", "Dice go on from no witnessed or revealed throw.");
      }
      const due = answered;
      answered = undefined;
      if (due && tag !== DICE_THROWN && tag !== DICE_SEALED) this.fault(seq, "dice", "A nonce came, and no dice followed.");
      if (tag === TABLE_STARTED) this.table ??= hex(fields[1]);
      else if (tag === KEY_DECLARED) this.keys.unshift({ seq, key: hex(fields[1]) });
      else if (tag === ROLL_CALLED) this.call(seq, fields);
      else if (tag === DICE_THROWN) this.land(seq, fields, due, more);
      else if (tag === THROW_REQUESTED) this.request(seq, fields);
      else if (tag === THROW_WITNESSED) answered = this.answer(seq, fields);
      else if (tag === THROW_ABANDONED) this.abandon(seq, fields[0]);
      else if (tag === DICE_SEALED) this.hide(seq, fields, due);
      else if (tag === DICE_REVEALED) this.revealDice(seq, fields, more);
      else if (tag === DC_REVEALED) this.open(seq, this.dcs.get(fields[1]), hex(fields[3]), Number(fields[2]));
      else if (tag === STRAY_REVEALED) this.revealStray(seq, fields);
      else if (tag === CLOCK_SEALED) this.keep({ seq, seal: hex(fields[3]) });
      else if (tag === CLOCK_REVEALED) this.revealClock(seq, fields);
    }
    if (answered) this.fault(seq, "dice", "A nonce came, and no dice followed.");
  }

  /** @param {number} seq @param {any[]} fields */
  call(seq, [, roll, , terms]) {
    const promised = terms[DC_SEAL] && hex(terms[DC_SEAL]); // a group's rolls share one
    if (promised) this.dcs.set(roll, this.bySeal.get(promised) ?? this.keep({ seq, seal: promised }));
  }

  /** @param {number} seq @param {any[]} fields */
  request(seq, [, number, , sides, label, witness, promised, roll = null]) {
    if (number !== seq || this.pending.has(seq)) this.fault(seq, "dice", "A throw has the wrong number.");
    this.pending.set(seq, { seq, sides: dice(sides), label, witness, commitment: hex(promised), roll });
  }

  /** A seal that an undo replaces is still unrevealed. @template {Sealed} T @param {T} sealed */
  keep(sealed) {
    this.seals.push(sealed);
    this.bySeal.set(sealed.seal, sealed);
    return sealed;
  }

  /** @param {number} seq @param {number} number */
  abandon(seq, number) {
    this.pending.delete(number);
    this.doubt(seq, "abandoned", "A throw was abandoned, and the host may have seen its dice first.");
  }

  /** @param {number} seq @param {any[]} fields */
  answer(seq, [by, number, nonce, secret]) {
    const request = this.pending.get(number);
    this.pending.delete(number);
    if (!request) return void this.fault(seq, "dice", "A nonce answers no pending throw.");
    if (by !== request.witness) this.fault(seq, "dice", "The nonce is not from the named witness.");
    const notes = (this.notes.get(number) ?? []).filter((note) => note.table === this.table);
    if (!notes.length) this.unnoted++;
    else if (!notes.some((note) => note.nonce === hex(nonce) && note.commitment === request.commitment)) {
      this.fault(seq, "other-nonce", "The nonce or the commitment is not the one in the witness's notes.");
    }
    return { ...request, nonce: hex(nonce), secret: secret ? hex(secret) : undefined };
  }

  /** @param {number} seq @param {any[]} fields @param {Throw | undefined} from @param {More} more */
  land(seq, [, , sides, faces, grade, roll = null], from, more) {
    if (this.isWitnessed(seq, from, grade, sides, roll)) this.derive(seq, from, from.secret, dice(faces), more);
  }

  /** @param {number} seq @param {any[]} fields @param {Throw | undefined} from */
  hide(seq, [, roll, sides, promised, grade], from) {
    this.isWitnessed(seq, from, grade, sides, roll);
    this.sealed.set(roll, this.keep({ seq, seal: hex(promised), sides: dice(sides), from }));
  }

  /** @param {number} seq @param {Throw | undefined} from @param {number} grade
   * @param {unknown} sides @param {number | null} roll @returns {from is Throw} */
  isWitnessed(seq, from, grade, sides, roll) {
    if (!from && grade === WITNESSED) this.fault(seq, "dice", "Dice are called witnessed, with no witness.");
    if (from && !(grade === WITNESSED && roll === from.roll && same(dice(sides), from.sides))) {
      this.fault(seq, "dice", `These are not the dice that record ${from.seq} declared.`);
    }
    return from !== undefined;
  }

  /** @param {number} seq @param {any[]} fields @param {More} more
   * @param {(Sealed & {sides: number[], from?: Throw}) | undefined} sealed */
  revealDice(seq, [, roll, , sides, faces, grade, salt], more, sealed = this.sealed.get(roll)) {
    const again = sealed?.open; // after an undo
    if (!this.open(seq, sealed, hex(salt), [...dice(faces), ...more.faces]) || !sealed) return;
    if (!same(dice(sides), sealed.sides)) this.fault(seq, "seal", "Other dice were sealed.");
    if (this.isWitnessed(seq, sealed.from, grade, sides, roll) && !again) {
      this.derive(seq, sealed.from, hex(salt), faces, more);
    }
  }

  /** A secret that a cancel or an undo took from play names its seal. @param {number} seq @param {any[]} fields */
  revealStray(seq, [by, roll, seat, promised, salt, dc = null, all, faces, grade]) {
    const sealed = this.bySeal.get(hex(promised));
    if (dc !== null || !sealed?.sides) return void this.open(seq, sealed, hex(salt), Number(dc));
    const first = sealed.sides.length, sides = dice(all ?? []), shown = dice(faces ?? []);
    const more = { sides: sides.slice(first), faces: shown.slice(first) };
    const fields = [by, roll, seat, sides.slice(0, first), shown.slice(0, first), grade, salt];
    this.revealDice(seq, fields, more, /** @type {any} */ (sealed));
  }

  /** @param {number} seq @param {any[]} fields */
  revealClock(seq, [, , promised, salt, secret]) {
    const sealed = this.bySeal.get(hex(promised)), content = STORED.get(secret);
    if (!content) throw new TypeError("not a secret");
    const made = sha256(utf8("ww1/seal\0"), fromHex(this.table ?? "", 16), fromHex(hex(salt), 32), utf8("C"), content);
    if (sealed?.seal === toHex(made)) sealed.open = true;
    else this.fault(seq, "seal", "What is revealed is not what was sealed.");
  }

  /** @param {number} seq @param {Sealed | undefined} sealed @param {string} salt @param {number | number[]} hidden */
  open(seq, sealed, salt, hidden) {
    if (sealed?.seal === seal(this.table ?? "", salt, hidden)) return (sealed.open = true);
    this.fault(seq, "seal", "What is revealed is not what was sealed.");
    return false;
  }

  /** @param {number} seq @param {Throw} from @param {string | undefined} secret @param {number[]} first
   * @param {More} more */
  derive(seq, from, secret, first, more) {
    if (!secret || commitment(this.table ?? "", from.seq, secret, from.label, from.sides) !== from.commitment) {
      return this.fault(seq, "commitment", `The secret is not the one promised in record ${from.seq}.`);
    }
    const [sides, faces] = [[...from.sides, ...more.sides], [...first, ...more.faces]];
    const due = witnessedFaces(secret, from.commitment, from.nonce ?? "", sides);
    const promised = diceDue(from.label, from.sides, due);
    if (!promised) this.doubt(seq, "formula", "Only the audit can tell whether this formula threw the right dice.");
    else if (!same(promised, sides)) {
      return this.fault(seq, "dice", `These are not all the dice, or only the dice, that record ${from.seq} promised.`);
    }
    if (same(due, faces)) this.witnessed += faces.length;
    else this.fault(seq, "dice", `The secret and the nonce give ${due.join(", ")}, not ${faces.join(", ")}.`);
  }
}

/** Each sound record of a file. Damage is a finding and ends the walk.
 * @param {Uint8Array} file @param {Verdict} verdict
 * @returns {Generator<{seq: number, events: any[][], hash: Uint8Array}>} */
function* records(file, verdict) {
  const format = uint(file.subarray(10, 12));
  if (file.length < 12 || toHex(file.subarray(0, 10)) !== MAGIC || !format) {
    throw new Unreadable("This is not a .wwlog file: it does not start like one.");
  }
  if (format > 1) throw new Unreadable(`This log has format ${format}, and needs a newer verifier.`);
  let hash = new Uint8Array(32);
  for (let at = 12, seq = 1; at < file.length; seq++) {
    const damaged = (/** @type {string} */ message) => void verdict.findings.push({ seq, code: "damaged", message });
    const torn = () => void verdict.unchecked.push({ seq, code: "torn-tail", message: "The file ends in an unfinished record." });
    if (at + 8 > file.length) return torn();
    const length = file.subarray(at, at + 4), end = at + 8 + uint(length);
    if (crc32(length) !== uint(file.subarray(at + 4, at + 8))) {
      return file.subarray(at).some(Boolean) ? damaged("Its length does not match its checksum.") : torn();
    }
    if (uint(length) > MAX_BODY) return damaged("It claims to be larger than any record can be.");
    if (end + 32 > file.length) return torn();
    const body = file.subarray(at + 8, end);
    hash = sha256(RECORD, hash, int(8, seq), body);
    if (hash.some((byte, i) => byte !== file[end + i])) {
      return damaged("Its hash does not match its contents and the record before it.");
    }
    let parts;
    try {
      parts = unpack(body);
    } catch {
      return damaged("Its bytes are not the MessagePack of a record.");
    }
    const tagged = (/** @type {any} */ part) => Array.isArray(part) && Number.isInteger(part[0]);
    if (!Array.isArray(parts) || parts.length < 3 || !parts.slice(1).every(tagged)) {
      return damaged("It is not a time, a command and events.");
    }
    const [, command, ...events] = parts;
    if (command[0] < 1 || command[0] > LAST_COMMAND || events.some(([tag]) => tag < 1 || tag > LAST_EVENT)) {
      throw new Unreadable(`Record ${seq} holds something unknown, and needs a newer verifier.`);
    }
    yield { seq, events, hash };
    at = end + 32;
  }
}

/** Check a whole .wwlog file. `notes` are the parsed lines of witnesses' notes, receipts included.
 * Throws `Unreadable` for JSON Lines, a file that is no log or a newer one, or a malformed receipt or note.
 *
 * The verdict has `ok`; the `table`; the `records` and `head` of the unbroken chain; how many dice were
 * `witnessed` and matched; and its `findings` and what is `unchecked`, each with `seq`, `code` and `message`.
 * Their codes are the audit's, and also `commitment`, `dice` and `seal` for a false proof,
 * and `no-ed25519` where signatures go unchecked: browsers check them only over HTTPS and on localhost.
 * @param {Uint8Array | ArrayBuffer} file
 * @param {{receipts?: readonly string[], notes?: readonly (Note | {receipt: string})[]}} [evidence]
 * @returns {Promise<Verdict>} */
export async function verifyLog(file, { receipts = [], notes = [] } = {}) {
  /** @type {Verdict} */
  const verdict = { ok: true, table: null, records: 0, head: "", witnessed: 0, findings: [], unchecked: [] };
  /** @type {(list: Remark[]) => Say} */
  const into = (list) => (seq, code, message) => void list.push({ seq, code, message });
  const fault = into(verdict.findings), doubt = into(verdict.unchecked);

  const parse = (/** @type {string} */ line) => {
    const receipt = parseReceipt(line);
    if (!receipt) throw new Unreadable(`This is not a receipt: ${JSON.stringify(line.slice(0, 40))}.`);
    return receipt;
  };
  // One file of notes may serve several tables. A receipt given by itself is a claim about this one.
  const given = new Set(receipts.map(parse));
  const pins = [...given, ...notes.flatMap((note) => ("receipt" in note ? [parse(note.receipt)] : []))];
  const noted = notes.flatMap((note) => ("receipt" in note ? [] : [note]));
  if (!noted.every((note) => Number.isInteger(note.seq) && note.table && note.hash && note.nonce)) {
    throw new Unreadable("A witness's note needs a table, seq, hash, commitment and nonce.");
  }
  const hashes = new Map([...pins.map((pin) => pin.count), ...noted.map((note) => note.seq)].map((seq) => [seq, ""]));

  const promises = new Promises(noted, fault, doubt);
  let head = new Uint8Array(32);
  for (const { seq, events, hash } of records(new Uint8Array(file), verdict)) {
    const before = verdict.findings.length;
    try {
      promises.follow(seq, events);
    } catch {
      verdict.findings.length = before; // what was half read of it means nothing
      fault(seq, "damaged", "One of its events is malformed.");
      break;
    }
    if (hashes.has(seq)) hashes.set(seq, toHex(hash));
    verdict.records = seq;
    head = Uint8Array.from(hash);
  }
  if (!verdict.records && !verdict.findings.length) throw new Unreadable("This log holds no records.");
  Object.assign(verdict, { table: promises.table, head: toHex(head), witnessed: promises.witnessed });

  const whole = !verdict.findings.some((finding) => finding.code === "damaged");
  const cut = (/** @type {string} */ by, /** @type {number} */ count) => {
    if (whole) fault(verdict.records + 1, "cut", `${by} shows ${count} records, and the log has ${verdict.records}.`);
  };
  for (const note of noted) {
    if (note.table !== promises.table) doubt(null, "other-table", "A witness's note is for another table.");
    else if (note.seq > verdict.records) cut("A witness's note", note.seq);
    else if (hashes.get(note.seq) !== note.hash) fault(note.seq, "rewritten", "This is not the record that the witness saw.");
  }
  let pinned = 0;
  const fits = (/** @type {Receipt} */ pin) => Number(hashes.get(pin.count) === pin.head);
  for (const pin of pins.sort((a, b) => a.count - b.count || fits(b) - fits(a))) {
    const { count } = pin, signed = await checkSignature(pin);
    const key = promises.keys.find(({ seq }) => seq <= count)?.key;
    if (signed === null) doubt(count, "no-ed25519", "A receipt's signature was not checked: WebCrypto has no Ed25519 here.");
    if (signed === false) fault(count, "bad-signature", "A receipt's signature is false, so it proves nothing.");
    else if (!promises.table) continue; // record 1 is damaged
    else if (pin.table !== promises.table) (given.has(pin) ? fault : doubt)(1, "other-table", "A receipt is for another table.");
    else if (pin.key !== key) fault(count, "other-key", "A receipt's key is not the one that the log names.");
    else if (count > verdict.records) cut("A receipt", count);
    else if (fits(pin)) pinned = count;
    else if (pinned === count) fault(count, "two-histories", `Two receipts differ at record ${count}.`);
    else fault(pinned + 1, "rewritten", `The log was rewritten between records ${pinned + 1} and ${count}.`);
  }
  for (const { seq } of promises.keys.filter(({ seq }) => seq > 1)) doubt(seq, "key-changed", "The host named a new key.");
  if (promises.unnoted) {
    doubt(null, "unnoted-nonce", `Throws whose nonce no note confirms, so the host could have invented it: ${promises.unnoted}.`);
  }
  for (const { seq } of promises.pending.values()) doubt(seq, "pending-throw", "A throw still waits for its nonce.");
  for (const { seq, open } of promises.seals) if (!open) doubt(seq, "unrevealed", "A secret has not been revealed.");
  verdict.findings.sort((a, b) => (a.seq ?? 0) - (b.seq ?? 0));
  return { ...verdict, ok: !verdict.findings.length };
}
