// Says what has just happened: all of it to a screen reader, and what has no card to the eye.

import { h } from "./dom.js";
import { button } from "./forms.js";

/** @import { TableClient } from "../client.js" */
/** @import { Told } from "../types.js" */

/** These leave no card behind, or take one away. */
const UNSEEN = [
  "encounter-checked",
  "encounter-rolled",
  "timer-ended",
  "vote-ended",
  "roll-cancelled",
  "command-undone",
  "options-set",
  "objection-raised",
  "objection-answered",
];
const SPOKEN_KEPT = 12;
const SHOWN_MS = 15_000;

export class News {
  /** @type {Told[]} */
  #spoken = [];
  /** @type {Told | null} */
  #shown = null;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #fading;
  #client;
  #redraw;

  /**
   * @param {TableClient} client
   * @param {() => void} redraw
   */
  constructor(client, redraw) {
    this.#client = client;
    this.#redraw = redraw;
    client.addEventListener("record", (event) => {
      /** @type {Told & { old: boolean }} */
      const told = /** @type {CustomEvent} */ (event).detail;
      if (told.old || !told.lines.length) return;
      this.#spoken = [...this.#spoken, told].slice(-SPOKEN_KEPT);
      if (told.record.events.some(({ type }) => UNSEEN.includes(type)) || this.#isPrivate(told)) this.#show(told);
    });
  }

  /** Whether the hidden clock has thrown dice, and this seat may know how they fell. @param {Told} told */
  #isPrivate({ record }) {
    const thrown = record.events.some((event) => event.type === "clock-sealed" && !["table", "timer"].includes(event.kind));
    return thrown && this.#client.role === "gm";
  }

  /** A record's sentences are everyone's. What is for the GM alone is in the state. @param {Told} told */
  #words(told) {
    const clock = this.#isPrivate(told) && this.#client.state?.clock;
    if (!clock) return told.lines.join(" ");
    const ended = clock.dials.filter(({ value }) => value === "runs out").map(({ label, value }) => `${label} ${value}.`);
    return [...told.lines, ...ended, clock.banner, clock.met_text].filter(Boolean).join(" ");
  }

  /** @param {Told | null} told */
  #show(told) {
    this.#shown = told;
    clearTimeout(this.#fading);
    if (told) this.#fading = setTimeout(() => this.#show(null), SHOWN_MS);
    this.#redraw();
  }

  /** Only additions to a live region are read, so several results at once are each heard. */
  spoken() {
    const lines = this.#spoken.map(({ record, lines }) => h("p", { key: record.seq }, lines.join(" ")));
    return h("div.unseen.spoken", { "aria-live": "polite", "aria-relevant": "additions" }, lines);
  }

  shown() {
    return (
      this.#shown &&
      h(
        "section.notice.news.line",
        { "aria-label": "News" },
        h("span", {}, this.#words(this.#shown)),
        button("Hide", () => this.#show(null), { class: "quiet" }),
      )
    );
  }
}
