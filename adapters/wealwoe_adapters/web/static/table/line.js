// A line to type in, as at the prompt. The server reads it and completes it.

import { h } from "./dom.js";
import { button, form, submit, text } from "./forms.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { Completion } from "../types.js" */

const LINES_KEPT = 50;
const COMPLETIONS_SHOWN = 8;

export class Line {
  #text = "";
  /** What could replace `word`, the end of the line. @type {{ word: string, completions: readonly Completion[] }} */
  #offer = { word: "", completions: [] };
  /** The completion that the arrow keys are on. */
  #place = -1;
  /** @type {string[]} */
  #sent = [];
  #recalled = 0;
  /** @type {readonly string[]} */
  #answer = [];
  /** The line whose completions are still wanted. @type {string | null} */
  #due = null;
  #asking = false;
  #viewer;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.#viewer = viewer;
  }

  sketch() {
    const { draft, seat } = this.#viewer;
    const { completions } = this.#offer;
    const input = text("Type a line", "line", {
      value: this.#text,
      placeholder: seat ? "roll +3 dc 13, or help" : "odds +3 dc 13, or help",
      autocapitalize: "off",
      spellcheck: "false",
      enterkeyhint: "send",
      role: "combobox",
      "aria-autocomplete": "list",
      "aria-controls": "completions",
      "aria-expanded": completions.length > 0,
      "aria-activedescendant": this.#place < 0 ? null : `completion-${this.#place}`,
      oninput: (/** @type {Event} */ { target }) => this.#type(/** @type {HTMLInputElement} */ (target).value),
      onkeydown: (/** @type {KeyboardEvent} */ event) => void (this.#key(event) && event.preventDefault()),
      onblur: () => this.#offered(),
    });
    const options = completions.map((completion, place) =>
      h(
        "li",
        {
          id: `completion-${place}`,
          role: "option",
          "aria-selected": place === this.#place,
          onclick: () => this.#take(completion),
        },
        completion.text,
        completion.note && [" ", h("small.muted", {}, completion.note)],
      ),
    );
    const list = { id: "completions", role: "listbox", "aria-label": "Completions", hidden: !options.length };
    const secret = draft.get("hidden") ? "A roll" : draft.get("hidden_dc") && "A DC";
    return h(
      "section.panel.stack.typing",
      { "aria-label": "Typing" },
      h(
        "div.completing",
        {},
        form(this.#viewer, "A line", () => this.#say(), input, submit("Send")),
        // Pressing an option must leave the keyboard in the field.
        h("ul", { ...list, onmousedown: (/** @type {Event} */ event) => event.preventDefault() }, options),
      ),
      secret && h("p.muted", {}, `${secret} that you type is hidden, as ticked under Roll.`),
      h(
        "div.answer",
        { "aria-live": "polite" },
        this.#answer.length > 0 && [
          h("pre", { tabindex: 0 }, this.#answer.join("\n")),
          button("Clear", () => this.#answered([]), { class: "quiet" }),
        ],
      ),
    );
  }

  /** The line's commands go the way of every other, so they are witnessed and keep secrets. */
  async #say() {
    const [viewer, line] = [this.#viewer, this.#text.trim()];
    if (!line) return;
    this.#offered();
    const read = await viewer.ask("line", { ask: "line", line }, true);
    if (!read) return;
    const acts = read.commands.length > 0;
    const rolled = viewer.draft.rolling("line ");
    const reply = await (acts ? viewer.send(...read.commands) : viewer.ask("line", { say: line }, true));
    if (!reply) return;
    if (acts && reply.events.some((/** @type {{ type: string }} */ { type }) => type === "roll-called"))
      rolled();
    // The keyboard stays here, for the next line.
    if (viewer.spotlight) viewer.spotlight.focus = false;
    this.#sent = [...this.#sent, line].slice(-LINES_KEPT);
    this.#recalled = 0;
    if (this.#text.trim() === line) this.#text = "";
    this.#answered(acts ? [] : reply.lines);
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {boolean} whether the key was used
   */
  #key({ key, shiftKey, isComposing }) {
    const { completions } = this.#offer;
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    const chosen =
      completions[key === "Tab" && !shiftKey && this.#offer.word ? Math.max(0, this.#place) : this.#place];
    if (isComposing) return false;
    if (step && completions.length) this.#point(step);
    else if (step) this.#recall(-step);
    else if (key === "Escape" && completions.length) this.#offered();
    else if (chosen && (key === "Tab" || key === "Enter")) this.#take(chosen);
    else return false;
    return true;
  }

  /** @param {number} step */
  #point(step) {
    const count = this.#offer.completions.length;
    this.#place = this.#place < 0 && step < 0 ? count - 1 : (this.#place + step + count) % count;
    this.#viewer.redraw();
  }

  /** @param {number} back */
  #recall(back) {
    // A line in the making is not thrown away.
    if (this.#text && !this.#recalled) return;
    this.#recalled = Math.min(Math.max(0, this.#recalled + back), this.#sent.length);
    this.#text = this.#sent[this.#sent.length - this.#recalled] ?? "";
    this.#viewer.redraw();
  }

  /** @param {Completion} completion */
  #take({ text }) {
    void this.#type(`${this.#text.slice(0, this.#text.length - this.#offer.word.length)}${text} `);
  }

  /**
   * One question at a time, however fast the typing.
   * @param {string} typed
   */
  async #type(typed) {
    this.#text = typed;
    this.#recalled = 0;
    this.#offered();
    this.#due = typed.trim() ? typed : null;
    if (this.#asking) return;
    this.#asking = true;
    while (this.#due !== null) {
      const line = this.#due;
      const reply = await this.#viewer.client.ask({ ask: "completions", line });
      if (this.#due === line) this.#offered(reply.ok ? reply : undefined);
    }
    this.#asking = false;
  }

  /** @param {{ word: string, completions: readonly Completion[] }} [offer] */
  #offered({ word, completions } = { word: "", completions: [] }) {
    this.#offer = { word, completions: completions.slice(0, COMPLETIONS_SHOWN) };
    this.#place = -1;
    this.#due = null;
    this.#viewer.redraw();
  }

  /** @param {readonly string[]} lines */
  #answered(lines) {
    this.#answer = lines;
    this.#viewer.redraw();
  }
}
