// A table's WebSocket, kept open. A message is sent again on each new socket until it has a reply.

import { Timers } from "./timers.js";

/** @import { RequestFailed, Socket, Transport } from "./http.js" */
/** @import { Reply, Status } from "./types.js" */
/**
 * @typedef {object} Listener
 * @property {() => Promise<object>} greeting gives a socket's first message
 * @property {(frame: any) => void} receive takes every frame but the replies
 * @property {(status: Status, trouble: string) => void} changed
 * @property {() => void} pastTheEnd the log has fewer records than were received
 */

const MESSAGE_BYTES = 256 * 1024;
const TOO_BIG = 1009;
export const TOKEN_REFUSED = 4401;
const ORIGIN_REFUSED = 4403;
const PAST_THE_END = 4409;
const LONGEST_PAUSE_MS = 10_000;
const HEARTBEAT_MS = 25_000;
const ANSWER_MS = 10_000;
const NETWORK_EVENTS = ["offline", "online"];

/** What stands in where the platform has no WebSocket. @type {{ WebSocket?: new (url: string) => Socket }} */
export const fallback = {};

export class Connection {
  /** @type {Status} */
  #status = "connecting";
  #trouble = "";
  /** @type {Socket | undefined} */
  #socket;
  /** @type {Map<number, { text: string, slow: boolean, resolve: (reply: Reply) => void }>} */
  #unanswered = new Map();
  #timers = new Timers();
  #refs = 0;
  #failures = 0;
  #heard = false;
  #url;
  #listener;
  /** @type {(url: string) => Socket} */
  #open;
  /** The browser knows of a change of network long before a socket does. */
  #networkChanged = () => {
    this.#failures = 0;
    this.lost();
  };

  /**
   * @param {URL} url
   * @param {Listener} listener
   * @param {Transport} [transport]
   */
  constructor(url, listener, transport) {
    const usual = () => globalThis.WebSocket ?? fallback.WebSocket;
    if (!transport?.socket && !usual()) {
      throw new TypeError("There is no WebSocket here. Give the client a `transport` that has a `socket`.");
    }
    this.#url = url.href.replace(/^http/, "ws");
    this.#listener = listener;
    this.#open = (address) => transport?.socket?.(address) ?? new (usual())(address);
    for (const name of NETWORK_EVENTS) globalThis.addEventListener?.(name, this.#networkChanged);
    void this.#connect();
  }

  get ended() {
    return this.#status === "closed" || this.#status === "refused";
  }

  /**
   * @param {object} message
   * @returns {Promise<Reply>}
   */
  post(message) {
    return new Promise((resolve) => {
      if (this.ended) return resolve(this.#noReply());
      const text = JSON.stringify({ ...message, ref: ++this.#refs });
      if (new TextEncoder().encode(text).length > MESSAGE_BYTES) {
        return resolve(tooLarge(`A message can be ${MESSAGE_BYTES.toLocaleString("en")} bytes at most.`));
      }
      this.#unanswered.set(this.#refs, { text, slow: !("do" in message), resolve });
      if (this.#status === "live") this.#write(text);
    });
  }

  /** Give this socket up, and soon open another. */
  lost(trouble = "The connection dropped.") {
    if (this.ended) return;
    this.#hangUp();
    // Spread out, so that a restarted server is not met by everyone at once.
    const pause = Math.min(LONGEST_PAUSE_MS, 400 * 2 ** this.#failures++) * (0.5 + Math.random() / 2);
    this.#timers.set("connect", pause, () => void this.#connect());
    this.#become("reconnecting", trouble);
  }

  /**
   * @param {"closed" | "refused"} status
   * @param {string} trouble
   */
  end(status, trouble) {
    if (this.ended) return;
    this.#hangUp();
    this.#timers.stop();
    for (const name of NETWORK_EVENTS) globalThis.removeEventListener?.(name, this.#networkChanged);
    this.#become(status, trouble);
    for (const { resolve } of this.#unanswered.values()) resolve(this.#noReply());
    this.#unanswered.clear();
  }

  async #connect() {
    let greeting;
    try {
      greeting = JSON.stringify(await this.#listener.greeting());
    } catch (error) {
      const { status, message } = /** @type {RequestFailed} */ (error);
      return [400, 401, 403, 404].includes(status) ? this.#refused() : this.lost(message);
    }
    // A change of network may have begun another attempt meanwhile.
    if (this.ended || this.#socket) return;
    this.#timers.clear("connect");
    const socket = this.#open(this.#url);
    this.#socket = socket;
    socket.onopen = () => socket.send(greeting);
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onerror = () => {}; // a close follows, and in Node an unheard error is fatal
    socket.onclose = (event) => this.#closed(event);
    this.#expectWord();
  }

  /** A phone that changes network leaves a socket that looks open and is not. */
  #expectWord() {
    this.#heard = false;
    this.#timers.set("heartbeat", HEARTBEAT_MS, () => {
      if (!this.#heard) return this.lost();
      void this.post({ ask: "records", limit: 0 });
      this.#expectWord();
    });
  }

  /** @param {any} frame */
  #receive(frame) {
    this.#heard = true;
    this.#timers.clear("answer");
    if (frame.type === "reply") {
      const { type, ref, ...reply } = frame;
      this.#unanswered.get(ref)?.resolve(reply);
      this.#unanswered.delete(ref);
      return;
    }
    if (frame.type === "state") this.#failures = 0;
    this.#listener.receive(frame);
    if (frame.type !== "hello" || this.ended) return;
    for (const { text } of this.#unanswered.values()) this.#write(text);
    this.#become("live", "");
  }

  /** @param {string} text */
  #write(text) {
    this.#socket?.send(text);
    // A command is answered at once, so silence means a dead socket. A question may take its time.
    if (this.#timers.has("answer") || [...this.#unanswered.values()].some(({ slow }) => slow)) return;
    this.#timers.set("answer", ANSWER_MS, () => this.lost());
  }

  /** @param {{ code: number, reason: string }} why */
  #closed({ code, reason }) {
    if (code === PAST_THE_END) this.#listener.pastTheEnd();
    if (code === TOO_BIG) this.#dropLongest();
    if (code === TOKEN_REFUSED && /deleted|closed|have left/.test(reason)) this.end("refused", reason);
    else if (code === TOKEN_REFUSED) this.#refused();
    else if (code === ORIGIN_REFUSED || code === PAST_THE_END) this.end("refused", reason);
    else this.lost(reason || undefined);
  }

  /** Something on the way has a lower limit. Sent again, the message would close every socket. */
  #dropLongest() {
    const [longest] = [...this.#unanswered].sort(([, a], [, b]) => b.text.length - a.text.length);
    longest?.[1].resolve(tooLarge("That message is too large for this server."));
    this.#unanswered.delete(longest?.[0]);
  }

  #refused() {
    this.end("refused", "This link does not open a table: it was revoked or is not whole, or the table is gone.");
  }

  /** @returns {Reply} */
  #noReply() {
    return { ok: false, error: { code: this.#status, message: this.#trouble } };
  }

  /**
   * @param {Status} status
   * @param {string} trouble
   */
  #become(status, trouble) {
    this.#status = status;
    this.#trouble = trouble;
    this.#listener.changed(status, trouble);
  }

  #hangUp() {
    this.#timers.clear("heartbeat");
    this.#timers.clear("answer");
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }
}

/**
 * @param {string} why
 * @returns {Reply}
 */
function tooLarge(why) {
  return { ok: false, error: { code: "too-large", message: `${why} Send less.` } };
}
