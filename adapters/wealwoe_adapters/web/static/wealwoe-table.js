// <wealwoe-table server="…" table="…" token="…">: one seat's view of a live table, on any site.

import { TableClient } from "./client.js";
import { Viewer } from "./table/viewer.js";
import { followDispute } from "./table/dispute.js";
import { h, patch } from "./table/dom.js";
import { layout, message } from "./table/layout.js";
import { steady } from "./table/steady.js";
import { leaveReplay, RECORDS_SHOWN } from "./table/story.js";

const STYLES = ["controls.css", "light.css", "table.css", "play.css"];
const SETUP = ["server", "table", "token"];
/** When the light theme applies, by the attribute `theme`. @type {Record<string, string>} */
const LIGHT = { light: "all", dark: "not all" };

/** Fires `wealwoe-record`, `wealwoe-alarm` and `wealwoe-change`, as its client fires their namesakes. */
export class WealwoeTable extends HTMLElement {
  static observedAttributes = [...SETUP, "theme"];

  /** Its client's transport. Set it before the element has a table and a token. @type {import("./client.js").Transport | undefined} */
  // @ts-expect-error A page may have set it before this class was defined.
  transport = this.transport;

  #root = this.attachShadow({ mode: "open" });
  /** @type {Viewer | undefined} */
  #viewer;
  /** The attributes that the viewer was made from. */
  #setup = "";
  #trouble = "";
  #styled = 0;
  #drawDue = false;

  /** The connection that is on show, once the element is in a page and has a table and a token. */
  get client() {
    this.#connect();
    return this.#viewer?.client;
  }

  connectedCallback() {
    this.#connectSoon();
  }

  disconnectedCallback() {
    this.#connectSoon();
  }

  attributeChangedCallback() {
    this.#connectSoon();
    this.#drawSoon();
  }

  /** Setting three attributes makes one connection, and moving the element keeps it. */
  #connectSoon() {
    queueMicrotask(() => this.#connect());
  }

  #connect() {
    const [server, table, token] = SETUP.map((name) => this.getAttribute(name)?.trim());
    const setup = JSON.stringify([this.isConnected, server, table, token]);
    if (setup === this.#setup) return;
    this.#setup = setup;
    const old = this.#viewer;
    this.#viewer = undefined;
    old?.close();
    this.#trouble = "This table needs the attributes table and token, from a seat's link.";
    this.#drawSoon();
    if (!this.isConnected || !table || !token) return;
    let client;
    try {
      client = new TableClient({
        server: server || new URL("..", import.meta.url),
        table,
        token,
        history: RECORDS_SHOWN,
        transport: this.transport,
      });
    } catch {
      this.#trouble = `“${server}” is not a server's address.`;
      return;
    }
    const viewer = (this.#viewer = new Viewer(client, () => this.#drawSoon(queueMicrotask)));
    client.addEventListener("record", (event) => {
      const { record } = /** @type {CustomEvent} */ (event).detail;
      leaveReplay(viewer, record);
      followDispute(viewer, record);
    });
    for (const name of ["record", "alarm", "change"]) {
      client.addEventListener(name, (event) => {
        if (viewer !== this.#viewer) return;
        this.#drawSoon();
        const { detail } = /** @type {CustomEvent} */ (event);
        this.dispatchEvent(new CustomEvent(`wealwoe-${name}`, { detail, bubbles: true, composed: true }));
      });
    }
  }

  /**
   * Records are drawn a frame at a time. A press is drawn at once, so that the next one meets its effect.
   * @param {(draw: () => void) => unknown} [when]
   */
  #drawSoon(when = requestAnimationFrame) {
    if (this.#drawDue && when === requestAnimationFrame) return;
    this.#drawDue = true;
    when(() => {
      if (!this.#drawDue) return;
      this.#drawDue = false;
      this.#draw();
    });
  }

  #draw() {
    const styled = () => {
      this.#styled++;
      this.#drawSoon();
    };
    const body = this.#viewer ? layout(this.#viewer) : message(this.#trouble);
    const light = LIGHT[this.getAttribute("theme") ?? ""] ?? "(prefers-color-scheme: light)";
    const link = (/** @type {string} */ name) =>
      h("link", {
        rel: "stylesheet",
        href: new URL(name, import.meta.url).href,
        media: name === "light.css" && light,
        onload: styled,
        onerror: styled,
      });
    const table = h("div.table", { key: this.#setup, part: "table", tabindex: -1 }, body);
    steady(this.#root, this.#viewer, () =>
      patch(this.#root, [STYLES.map(link), this.#styled >= STYLES.length && table]),
    );
    this.#root.querySelector(/** @type {"dialog"} */ ("dialog:not([open])"))?.showModal();
  }
}

if (!customElements.get("wealwoe-table")) customElements.define("wealwoe-table", WealwoeTable);
