// Getting a seat over a tabletop's channel, which everyone there can read. A player's device makes a
// token and sends only its hash, and the GM grants it by registering the hash. It needs no DOM.

import { request, RequestFailed } from "./http.js";
import { isLocal, linkIn } from "./link.js";
import { randomHex } from "./notebook.js";
import { plain, spelling, twinOf } from "./table/words.js";
import { sha256Hex } from "./verify.js";

/** @import { Pocket } from "./pocket.js" */
/** @import { Role, State } from "./types.js" */

/**
 * A player sends `ask` and `withdraw`, and a GM the rest. A null `seat` is a watcher's.
 * @typedef {{ say: "ask", seat: string | null, hash: string, heard?: boolean }} Ask
 * @typedef {{ say: "granted" | "declined" | "spoiled", to: string, hash: string, seat: string | null, table: string }} Answer
 * @typedef {Ask | Answer | { say: "heard", to: string, hash: string } | { say: "withdraw" } | { say: "who-asks" }} Said
 */
/** @typedef {{ id: string, name: string, isGm: boolean }} Person by the tabletop's word, never a message's own */
/** @typedef {{ seat: string | null, hash: string, from: Person }} Request */
/** @typedef {{ server: URL, pocket: Pocket, say: (said: Said) => void }} Setup `server` ends in a slash */

export const LONGEST_NAME = 100;
/** A channel keeps nothing for a GM who is away or reloading. */
export const ASK_EVERY_MS = 5000;
const ANSWERS_KEPT = 200;

/**
 * @param {unknown} value
 * @param {number} bytes
 * @returns {value is string}
 */
export function isHex(value, bytes) {
  return typeof value === "string" && value.length === bytes * 2 && /^[0-9a-f]+$/.test(value);
}

/** What was asked for, to follow “asks”. @param {string | null} seat */
export function wish(seat) {
  return seat === null ? "to watch" : `for the seat “${seat}”`;
}

/**
 * @param {URL} server
 * @param {string} table
 * @param {string} token
 * @returns {Promise<{ seat: string | null, role: Role }>}
 */
async function whose(server, table, token) {
  return (await request(new URL(`tables/${table}/me`, server), { token })).json();
}

/**
 * The seat that a pasted link opens. It throws the reason if it opens none.
 * @param {URL} server
 * @param {string} link
 */
export async function followLink(server, link) {
  const { server: named, table, token } = linkIn(link);
  // Another server's token is not sent here. A host may well know this one as localhost.
  if (named.host !== server.host && !isLocal(named)) {
    throw new Error(`That link is for ${named.host}, and the server here is ${server.host}.`);
  }
  const { role } = await whose(server, table, token).catch((error) => {
    const unknown = error instanceof RequestFailed && [401, 404].includes(error.status);
    throw unknown ? new Error("That link does not open a table here: it was revoked, or is not whole.") : error;
  });
  return { table, token, role };
}

/** A player's half. Its request, and then its seat, are in the pocket. */
export class Applicant {
  #setup;

  /** @param {Setup & { me: string }} setup `me` is this player's id in the tabletop */
  constructor(setup) {
    this.#setup = setup;
  }

  /** Any seat that is held stays until this one is granted. @param {string | null} seat */
  ask(seat) {
    if (!isSeat(seat)) throw new Error(`Give the name that you want at the table, in at most ${LONGEST_NAME} characters.`);
    this.#setup.pocket.keep({ asking: { seat, token: randomHex(24) }, declined: undefined });
    this.repeat();
  }

  /** To be called at the start, and every `ASK_EVERY_MS`. */
  repeat() {
    const { asking } = this.#setup.pocket.kept;
    if (asking) this.#setup.say({ say: "ask", seat: asking.seat, hash: sha256Hex(asking.token), heard: !!asking.heard });
  }

  withdraw() {
    this.#setup.pocket.keep({ asking: undefined });
    this.#setup.say({ say: "withdraw" });
  }

  /**
   * It rejects if the server cannot confirm a grant. The request then stands, and is answered again.
   * @param {Said} said
   * @param {Person} from
   * @returns {Promise<string | void>} a sentence for the player, if this ended the wait
   */
  async hear(said, from) {
    const { server, pocket, me } = this.#setup;
    const { asking } = pocket.kept;
    // Only a GM's word counts: anyone who heard the hash can register it at a table of their own.
    if (!asking || !from.isGm || !isMessage(said)) return;
    if (said.say === "who-asks") return this.repeat();
    if (!("to" in said) || said.to !== me || said.hash !== sha256Hex(asking.token)) return;
    if (said.say === "heard") return pocket.keep({ asking: { ...asking, heard: true } });
    if (said.say === "spoiled") return this.ask(asking.seat);
    if (said.say === "declined") {
      const declined = `The GM declined your request ${wish(asking.seat)}.`;
      pocket.keep({ asking: undefined, declined });
      return declined;
    }
    if (said.say !== "granted" || !isHex(said.table, 16)) return;
    await whose(server, said.table, asking.token);
    if (pocket.kept.asking?.token !== asking.token) return; // withdrawn since, or seated by another frame
    pocket.sit({ table: said.table, token: asking.token });
    return "The GM has let you in.";
  }
}

/** The GM's half. It grants seats at the table in the pocket. */
export class Usher {
  /** One for each player, so that nobody can fill the list. @type {Map<string, Request>} */
  #requests = new Map();
  #setup;

  /** @param {Setup} setup */
  constructor(setup) {
    this.#setup = setup;
  }

  /** Call for the requests that were made before this page loaded. */
  start() {
    this.#setup.say({ say: "who-asks" });
  }

  /** The requests of those who are still here. @param {Person[]} present */
  requests(present) {
    return [...this.#requests.values()].filter(({ from }) => present.some(({ id }) => id === from.id));
  }

  /**
   * @param {Said} said
   * @param {Person} from
   * @returns {string | void} a sentence for the GM, if someone has begun to wait
   */
  hear(said, from) {
    const { pocket, say } = this.#setup;
    if (!isMessage(said)) return;
    if (said.say === "withdraw") this.#requests.delete(from.id);
    if (from.isGm && "to" in said && said.say !== "heard") this.#close(said);
    if (said.say !== "ask" || !isHex(said.hash, 32) || !isSeat(said.seat)) return;
    const { seat, hash } = said;
    const { answers, table } = pocket.kept;
    const missed = answers.find((answer) => answer.to === from.id && answer.hash === hash && answer.table === table);
    if (missed) return say(missed);
    if (!said.heard) say({ say: "heard", to: from.id, hash });
    const known = this.#requests.has(from.id);
    this.#requests.set(from.id, { seat, hash, from });
    if (!known) return `${from.name} asks to join the dice table.`;
  }

  /**
   * What the GM should know first. `grant` says whether to offer that at once, on a second look, or never.
   * @param {Request} request
   * @param {State} state
   * @param {Person[]} present
   * @returns {{ grant: "at-once" | "second-look" | "never", warnings: string[] }}
   */
  doubts({ from, seat: asked }, state, present) {
    const { answers, table } = this.#setup.pocket.kept;
    // The table may not have told yet of those just granted.
    const granted = answers.flatMap((answer) => (answer.say === "granted" && answer.table === table && answer.seat) || []);
    const seats = [...state.seats.map((taken) => taken.seat), ...granted];
    const seat = asked && spelling(asked, seats);
    const twin = seat === null ? undefined : twinOf(seat, seats);
    const namesake = present.some(({ id, name }) => id !== from.id && plain(name) === plain(from.name));
    const warnings = namesake ? ["Someone else here goes by that name."] : [];
    if (seat === state.gm) return { grant: "never", warnings: [...warnings, "That is your own seat, which is never granted from here."] };
    if (twin === undefined) return { grant: "at-once", warnings };
    const risk = twin === seat ? "That seat is taken. Whoever is granted it can play it too." : `That is a new seat, easily mistaken for “${twin}”.`;
    return { grant: "second-look", warnings: [...warnings, risk] };
  }

  /** It throws the reason if it cannot. @param {Request} asked */
  async grant(asked) {
    const { server, pocket } = this.#setup;
    if (!pocket.seat) throw new Error("This browser holds no GM's link.");
    const { table, token } = pocket.seat;
    const body = { seat: asked.seat, token_hash: asked.hash };
    try {
      await request(new URL(`tables/${table}/tokens`, server), { token, method: "POST", body });
    } catch (error) {
      if (!(error instanceof RequestFailed && error.code === "conflict")) throw error;
      this.#answer(asked, "spoiled");
      throw new Error(`Someone copied ${asked.from.name}'s request and was granted it under another name. It is being sent again.`);
    }
    this.#answer(asked, "granted");
  }

  /** @param {Request} asked */
  decline(asked) {
    this.#answer(asked, "declined");
  }

  /**
   * @param {Request} asked
   * @param {Answer["say"]} verdict
   */
  #answer({ from, hash, seat }, verdict) {
    const { pocket, say } = this.#setup;
    const { answers, table = "" } = pocket.kept;
    const answer = { say: verdict, to: from.id, hash, seat, table };
    pocket.keep({ answers: [...answers, answer].slice(-ANSWERS_KEPT) });
    this.#close(answer);
    say(answer);
  }

  /** @param {Answer} answer */
  #close({ to, hash }) {
    if (this.#requests.get(to)?.hash === hash) this.#requests.delete(to);
  }
}

/** Anyone can put anything on the channel. @param {unknown} said */
function isMessage(said) {
  return typeof said === "object" && said !== null;
}

/** @param {unknown} seat */
function isSeat(seat) {
  return seat === null || (typeof seat === "string" && seat.length > 0 && seat.length <= LONGEST_NAME);
}
