// Finding rolls. The engine decides which fit, and words each.

import { dispute } from "../static/table/dispute.js";
import { h } from "../static/table/dom.js";
import { button, named, number, read, select, text } from "../static/table/forms.js";

/** @import { Viewer } from "../static/table/viewer.js" */
/** @import { Engine } from "./engine.js" */

const PAGE = 20;

export class Search {
  /** @type {{ heading: string, found: number, rolls: { roll: number | null, text: string }[] } | null} */
  #found = null;
  #wanted = { fields: {}, most: PAGE };
  #viewer;
  #engine;
  #choices;

  /**
   * @param {Viewer} viewer
   * @param {Engine} engine
   * @param {{ who: string[], outcomes: string[] }} choices those that this log has
   */
  constructor(viewer, engine, choices) {
    this.#viewer = viewer;
    this.#engine = engine;
    this.#choices = choices;
    this.#seek({}, PAGE);
  }

  /**
   * One question at a time, however fast the typing.
   * @param {object} fields
   * @param {number} most
   */
  #seek(fields, most) {
    this.#wanted = { fields, most };
    void this.#viewer.attempt("search", async () => {
      for (let asked; asked !== this.#wanted; ) {
        asked = this.#wanted;
        this.#found = await this.#engine.ask({ ask: "rolls", ...asked.fields, most: asked.most });
      }
    });
  }

  sketch() {
    const { who, outcomes } = this.#choices;
    const { heading = "Looking…", found = 0, rolls = [] } = this.#found ?? {};
    const oninput = (/** @type {Event} */ { currentTarget }) =>
      this.#seek(read(/** @type {HTMLFormElement} */ (currentTarget)), PAGE);
    const more = () => this.#seek(this.#wanted.fields, this.#wanted.most + 5 * PAGE);
    const row = (/** @type {(typeof rolls)[number]} */ { roll, text: told }) =>
      h("li", {}, roll ? button(told, () => dispute(this.#viewer, roll)) : h("p", {}, told));
    return h(
      "section.panel.stack",
      { "aria-label": "Find a roll" },
      h("h2", {}, "Find a roll"),
      h(
        "form.fields",
        { role: "search", oninput, onsubmit: (/** @type {Event} */ event) => event.preventDefault() },
        number("Number", "roll", { min: 1, inputmode: "numeric" }),
        text("Label", "label", { type: "search" }),
        select("Who", "who", [["", "Anyone"], ...named(who)]),
        select("Outcome", "outcome", [["", "Any"], ...outcomes]),
      ),
      h("p.muted", { role: "status" }, heading),
      h("ol.found", {}, rolls.map(row)),
      found > rolls.length && button("Show earlier rolls", more),
    );
  }
}
