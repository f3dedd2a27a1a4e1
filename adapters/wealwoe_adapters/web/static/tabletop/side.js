// What the GM's side of a tabletop's window and a player's have in common.

import { followLink } from "../admission.js";
import { h } from "../table/dom.js";
import { read, submit, text } from "../table/forms.js";

/** @import { TableClient } from "../client.js" */
/** @import { Child } from "../table/dom.js" */
/** @import { Role } from "../types.js" */
/** @import { Visit } from "./visit.js" */

const FORGETFUL =
  "This browser keeps nothing for this frame, so a reload loses your seat, and closing this window may. " +
  "Copy “Your own link”, under Seats.";

/**
 * @param {string} heading
 * @param {...Child} children
 */
export function panel(heading, ...children) {
  return h("section.panel.stack", { "aria-label": heading }, h("h2", {}, heading), ...children);
}

/** @param {URL} server */
export function serversPage(server) {
  return h("a", { href: server.href, target: "_blank" }, "the server's page");
}

/** @template Half */
export class Side {
  trouble = "";
  #busy = false;

  /**
   * @param {Visit} visit
   * @param {Half} half the visit's
   * @param {() => TableClient | undefined} client the table on show
   */
  constructor({ room, pocket, changed }, half, client) {
    this.room = room;
    this.pocket = pocket;
    this.redraw = changed;
    this.half = half;
    this.client = client;
  }

  get seated() {
    return Boolean(this.pocket.seat) && this.client()?.status !== "refused";
  }

  /**
   * @param {Record<string, unknown>} [attributes] the table element's, beside its seat
   * @returns {Child[]}
   */
  sketch(attributes) {
    const { seat, durable, kept } = this.pocket;
    const trouble = this.trouble || kept.declined;
    return [
      h(
        "div.around.stack",
        {},
        trouble && h("p.panel.bad", { role: "alert" }, `⚠ ${trouble}`),
        seat && !durable && h("p.panel.muted", {}, FORGETFUL),
        this.above(),
      ),
      seat && h("wealwoe-table", { ...attributes, ...seat }),
      h("div.around", {}, this.below()),
    ];
  }

  /** @returns {Child} */
  above() {
    return null;
  }

  /** @returns {Child} */
  below() {
    return null;
  }

  /** One thing at a time, so that a double click opens one table. @param {() => unknown} work */
  async attempt(work) {
    if (this.#busy) return;
    this.#busy = true;
    this.trouble = "";
    try {
      await work();
    } catch (error) {
      this.fail(error);
    }
    this.#busy = false;
    this.redraw();
  }

  /** @param {unknown} error */
  fail(error) {
    this.trouble = reason(error, this.room.product);
    scrollTo(0, 0);
  }

  /**
   * @param {(fields: Record<string, any>) => unknown} work
   * @param {...Child} children
   */
  form(work, ...children) {
    const onsubmit = (/** @type {SubmitEvent} */ event) => {
      event.preventDefault();
      void this.attempt(() => work(read(/** @type {HTMLFormElement} */ (event.target))));
    };
    return h("form.fields", { onsubmit }, ...children);
  }

  /**
   * @param {string} label
   * @param {(seat: { table: string, token: string, role: Role }) => unknown} use
   */
  linkForm(label, use) {
    const follow = async (/** @type {Record<string, string>} */ { link = "" }) => use(await followLink(this.room.server, link));
    return this.form(follow, text(label, "link", { required: true, type: "password" }), submit("Use the link"));
  }
}

/**
 * A tabletop may reject with something that is no Error.
 * @param {any} error
 * @param {string} product
 */
export function reason(error, product) {
  return `${error?.message ?? error?.error?.message ?? `${product} refused that.`}`;
}
