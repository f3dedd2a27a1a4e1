// What one viewer has in front of them: the table, live or replayed, and what they have opened.

import { Attention } from "./attention.js";
import { Draft } from "./draft.js";
import { Line } from "./line.js";
import { News } from "./news.js";
import { inPageWords } from "./words.js";

/** @import { Order } from "./draft.js" */
/** @import { TableClient } from "../client.js" */
/** @import { Command, CommandReply, Question, RulesView, State, Switch, SystemView } from "../types.js" */

const REPLAY_STEP_MS = 1100;
const SLOW_MS = 2000;

export class Viewer {
  /** The last refusal or confirmation. @type {{ text: string, bad: boolean } | null} */
  notice = null;
  /** What is open or chosen, and answers to questions, by name. @type {Record<string, any>} */
  view = {};
  /** The record that the slider is at, or null when live. @type {number | null} */
  wanted = null;
  /** @type {{ seq: number, state: State, lines: string[] } | null} */
  past = null;
  /** The records that the slider is held to. @type {{ first: number, last: number, title: string } | null} */
  span = null;
  playing = false;
  /**
   * The roll to bring into sight once record `seq` is drawn, and whether the keyboard goes to it.
   * @type {{ roll: number, seq: number, focus: boolean } | null}
   */
  spotlight = null;
  /** What the form that is being sent calls its fields. @type {Record<string, string>} */
  labels = {};
  /** The systems that the server has installed. @type {readonly SystemView[]} */
  systems = [];
  /** What a table can play by. @type {readonly RulesView[]} */
  rules = [];
  /** The options that are on or off. @type {readonly Switch[]} */
  switches = [];
  /** When each command that has no reply yet was sent. @type {Map<string, number>} */
  #unanswered = new Map();
  /** @type {Set<string>} */
  #busy = new Set();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #nextStep;

  /**
   * @param {TableClient} client
   * @param {() => void} redraw
   */
  constructor(client, redraw) {
    this.client = client;
    this.redraw = redraw;
    this.draft = new Draft(redraw);
    this.line = new Line(this);
    this.news = new News(client, redraw);
    this.attention = new Attention(client);
    void this.#fetchSystems();
    // A GM who hands the table over has no box left to untick.
    let { role } = client;
    client.addEventListener("change", () => {
      if (role && role !== client.role) this.draft = new Draft(redraw);
      role = client.role;
    });
  }

  async #fetchSystems() {
    const reply = await this.client.ask({ ask: "systems" });
    if (reply.ok) Object.assign(this, { systems: reply.systems, rules: reply.rules, switches: reply.options });
    else this.client.addEventListener("change", () => this.#fetchSystems(), { once: true });
    this.redraw();
  }

  /** @param {string | null | undefined} id */
  system(id) {
    return this.systems.find((system) => system.id === id);
  }

  get isSending() {
    return this.#unanswered.size > 0;
  }

  /** The live state. Nothing is drawn from a viewer before its client has one. */
  get state() {
    return /** @type {State} */ (this.client.state);
  }

  /** This viewer's seat, unless they cannot act. */
  get seat() {
    return this.client.status === "refused" ? null : this.client.seat;
  }

  /**
   * What the felt shows: this viewer, or in a replay one that has the past state and no seat.
   * @returns {Viewer}
   */
  get shown() {
    if (!this.past) return this;
    /** @type {Record<string | symbol, unknown>} */
    const then = { __proto__: null, state: this.past.state, seat: null, isGm: false, moves: [] };
    return new Proxy(this, {
      get: (viewer, name) => {
        const value = name in then ? then[name] : Reflect.get(viewer, name);
        return typeof value === "function" ? value.bind(viewer) : value;
      },
    });
  }

  get isGm() {
    return this.seat !== null && this.client.role === "gm";
  }

  get moves() {
    return this.client.moves;
  }

  get players() {
    return this.state.seats.filter(({ side }) => side === "party").map(({ seat }) => seat);
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  show(name, value) {
    this.view[name] = value;
    this.redraw();
  }

  /** @param {string | null} text */
  tell(text, bad = false) {
    this.notice = text === null ? null : { text, bad };
    this.redraw();
  }

  /** @param {string} name */
  isBusy(name) {
    return this.#busy.has(name);
  }

  /**
   * Do something for the viewer, and tell them if it fails. A second press is ignored meanwhile.
   * @template T
   * @param {string} name
   * @param {() => Promise<T>} work
   * @returns {Promise<T | undefined>}
   */
  async attempt(name, work) {
    if (this.#busy.has(name)) return undefined;
    this.#busy.add(name);
    this.tell(null);
    try {
      return await work();
    } catch (error) {
      this.tell(/** @type {Error} */ (error).message, true);
      return undefined;
    } finally {
      this.#busy.delete(name);
      this.redraw();
    }
  }

  /**
   * Send commands in turn, until one is refused. Forms build them as they run, so the server is
   * what checks their fields.
   * @param {...Order} orders
   */
  async send(...orders) {
    const { client, labels } = this;
    // Presses made while nothing answers would otherwise all land together, later.
    const [since] = this.#unanswered.values();
    if (since !== undefined && (client.status !== "live" || performance.now() - since > SLOW_MS)) {
      this.tell("Your last move is still on its way, so this one was not sent.");
      return undefined;
    }
    const commands = orders.map((order) => /** @type {Command} */ (this.draft.conceal(order)));
    const name = JSON.stringify(commands);
    return this.attempt(name, async () => {
      this.#unanswered.set(name, performance.now());
      try {
        let reply;
        for (const command of commands) reply = this.#sent(command, accepted(await client.send(command), labels));
        return reply;
      } finally {
        this.#unanswered.delete(name);
        if (!this.notice?.bad) this.tell(null);
      }
    });
  }

  /**
   * @param {Command} command
   * @param {CommandReply} reply
   */
  #sent(command, reply) {
    if (this.wanted !== null) void this.replay(null); // whoever acts wants to see what comes of it
    const called = reply.events.find((event) => event.type === "roll-called");
    if (called) this.spotlight = { roll: called.roll, seq: reply.seq, focus: command.do === "roll" };
    return reply;
  }

  /**
   * @param {string} name what `isBusy` knows this question by
   * @param {Question | Record<string, unknown>} question
   * @param {boolean} [typed] whether it is about a typed line, whose refusals quote words to type
   * @returns {Promise<any>}
   */
  ask(name, question, typed) {
    const labels = typed ? undefined : this.labels;
    return this.attempt(name, async () =>
      accepted(await this.client.ask(/** @type {Question} */ (question)), labels),
    );
  }

  /**
   * Show the table as it was after a record. Null is the live table, and with no `span` so is the latest record.
   * @param {number | null} seq
   */
  async replay(seq, playing = false) {
    clearTimeout(this.#nextStep);
    const { span } = this;
    if (seq !== null && span) this.wanted = Math.min(span.last, Math.max(span.first, seq));
    else this.wanted = seq === null || seq >= this.client.seq ? null : Math.max(1, seq);
    this.playing = playing && this.wanted !== null && this.wanted !== span?.last;
    if (this.wanted === null) Object.assign(this, { past: null, span: null });
    this.redraw();
    // One request at a time, however fast the slider is dragged.
    await this.attempt("replay", async () => {
      try {
        while (this.wanted !== null && this.wanted !== this.past?.seq) {
          const past = await (await this.client.fetch(`state?to=${this.wanted}`)).json();
          if (this.wanted !== null) this.past = past;
          this.redraw();
        }
      } catch (error) {
        Object.assign(this, { wanted: this.past?.seq ?? null, playing: false, span: this.past && this.span });
        throw error;
      }
      if (!this.playing) return;
      this.#nextStep = setTimeout(() => this.replay((this.wanted ?? 0) + 1, true), REPLAY_STEP_MS);
    });
  }

  close() {
    clearTimeout(this.#nextStep);
    this.playing = false;
    this.client.close();
  }
}

/**
 * @template {{ ok: true }} Answer
 * @param {Answer | import("../types.js").Refusal} reply
 * @param {Record<string, string>} [labels]
 */
function accepted(reply, labels) {
  if (!reply.ok) throw new Error(labels ? inPageWords(reply.error.message, labels) : reply.error.message);
  return reply;
}
