// The form that opens a table, under any rules that the server has installed.

import { createTable, request, RequestFailed } from "./http.js";
import { keptKey } from "./seats.js";
import { h } from "./table/dom.js";
import { check, fold, select, submit, text } from "./table/forms.js";
import { dialectField } from "./table/options.js";

/** @import { SystemsReply } from "./types.js" */

const ASK_AGAIN_MS = 5000;

export class Opening {
  /** @type {SystemsReply | undefined} */
  #offer;
  #trouble = "";
  #chosen = "";
  #needsKey = false;
  #key = keptKey();
  #server;
  #redraw;

  /**
   * @param {URL} server
   * @param {() => void} redraw
   */
  constructor(server, redraw) {
    this.#server = server;
    this.#redraw = redraw;
    void this.#load();
  }

  /** @param {string} key from the server's secret link, or "" once it is refused */
  takeKey(key) {
    this.#key = keptKey(key);
  }

  /** @param {string} rules */
  titleOf(rules) {
    return this.#offer?.rules.find(({ id }) => id === rules)?.title ?? rules;
  }

  /** @param {string} label the button's */
  fields(label) {
    if (!this.#offer) return h("p.muted", { role: "status" }, this.#trouble || "Asking the server…");
    const { rules, options } = this.#offer;
    const chosen = rules.find(({ id }) => id === this.#chosen) ?? rules[0];
    const onchange = (/** @type {Event} */ { target }) => {
      this.#chosen = /** @type {HTMLSelectElement} */ (target).value;
      this.#redraw();
    };
    /** @type {Record<string, unknown>} */
    const usual = { ...chosen.options };
    const typed = options.find(({ name }) => name === "typed_dice");
    const boxes = options
      .filter((option) => option !== typed)
      .map(({ name, label }) => check(label, `options.${name}`, { checked: usual[name] }));
    /** @type {[string, string][]} */
    const titles = rules.map(({ id, title }) => [id, title]);
    return [
      text("Your name, as GM", "gm", { required: true, maxlength: 100, value: "GM" }),
      select("Rules", "rules", titles, { value: chosen.id, onchange }),
      h("p.muted", {}, chosen.about),
      this.#needsKey && !this.#key && text("The server's key", "key", { required: true, type: "password" }),
      typed && h("div.whole", {}, check(typed.label, "options.typed_dice")),
      fold(
        "Options",
        h("div.options", {}, boxes),
        text("The chain of target dice", "options.chain", {
          "data-kind": "numbers",
          value: chosen.options.chain?.join(" "),
        }),
        dialectField(""),
      ),
      submit(label, { class: "primary" }),
    ];
  }

  /** @param {Record<string, any>} fields as read from the form, which leaves out what is unticked */
  async open({ gm, rules, options, key = this.#key }) {
    if (!gm) throw new Error("Give your name.");
    if (!/^[!-~]*$/.test(key)) throw new Error("A server's key has only ASCII letters, digits and signs.");
    const off = Object.fromEntries((this.#offer?.options ?? []).map(({ name }) => [name, false]));
    try {
      return await createTable(this.#server, { gm, rules, options: { ...off, ...options } }, key);
    } catch (error) {
      if (!(error instanceof RequestFailed && [401, 403].includes(error.status))) throw error;
      const stale = this.#key && "The link for starting tables no longer works. Get the server's latest, or its key.";
      this.takeKey("");
      this.#needsKey = true;
      throw new Error(stale || (error.status === 401 ? "That is not the server's key." : error.message));
    }
  }

  async #load() {
    const get = async (/** @type {string} */ route) => (await request(new URL(route, this.#server), {})).json();
    try {
      [this.#offer, { needs_key: this.#needsKey }] = await Promise.all([get("systems"), get("health")]);
    } catch (error) {
      this.#trouble = `⚠ ${/** @type {Error} */ (error).message} Trying again…`;
      setTimeout(() => this.#load(), ASK_AGAIN_MS);
    }
    this.#redraw();
  }
}
