// <wealwoe-table server="…" table="…" token="…">: one seat's view of a live table, on any site.

import { TableClient } from "./client.js";
import { Viewer } from "./table/viewer.js";
import { followDispute } from "./table/dispute.js";
import { h, patch } from "./table/dom.js";
import { layout, message } from "./table/layout.js";
import { steady } from "./table/steady.js";
import { leaveReplay, RECORDS_SHOWN } from "./table/story.js";

const STYLES = ["controls.css", "light.css", "table.css", "play.css"];
/** Each sheet's text, which the npm package's build puts here. @type {Record<string, string> | undefined} */
const INLINE = undefined;
// Apart from its uses, or a bundler would take them for files to copy.
const HERE = import.meta.url;
// A page that is rendered on a server imports this where there are no elements.
const Base = /** @type {typeof HTMLElement} */ (globalThis.HTMLElement ?? Object);
const SETUP = ["server", "table", "token"];
/** When the light theme applies, by the attribute `theme`. @type {Record<string, string>} */
const LIGHT = { light: "all", dark: "not all" };

/**
 * `<wealwoe-table>`: one seat's view of a table. It brings its own styles, in a shadow root, and is as tall as
 * its content. It fills a block parent, asks a flex or grid parent for 400 pixels, and has two columns from 820.
 * Its notes are kept in the embedding page's storage.
 * @attr table From a seat's link. Changing it reconnects, and removing the element disconnects.
 * @attr token From a seat's link.
 * @attr server The server's address. By default, where the script came from, so set it in a bundled app.
 * @attr theme `light` or `dark`. By default, the system's. Set it with your own colours, so that the rest suit them.
 * @fires wealwoe-record The client's `record`. All three bubble. A load fires the last 100 records, marked `old`.
 * @fires wealwoe-alarm The client's `alarm`.
 * @fires wealwoe-change The client's `change`.
 * @cssprop --wealwoe-background The colour behind it all.
 * @cssprop --wealwoe-panel The panels' colour.
 * @cssprop --wealwoe-felt The felt's colour.
 * @cssprop --wealwoe-text The text's colour.
 * @cssprop --wealwoe-accent The colour that highlights.
 * @cssprop --wealwoe-font A font family.
 * @csspart table The whole.
 * @csspart bar The bar at the top.
 * @csspart felt The felt.
 * @csspart card Each roll.
 * @csspart panel The tabs.
 * @csspart story The story.
 */
export class WealwoeTable extends Base {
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
        server: server || new URL("..", HERE),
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
    client.addEventListener("record", ({ detail: { record } }) => {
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
        href: new URL(name, HERE).href,
        media: name === "light.css" && light,
        onload: styled,
        onerror: styled,
      });
    const links = INLINE ? this.#adopt(INLINE, light) : STYLES.map(link);
    const table = h("div.table", { key: this.#setup, part: "table", tabindex: -1 }, body);
    steady(this.#root, this.#viewer, () => patch(this.#root, [links, this.#styled >= links.length && table]));
    this.#root.querySelector(/** @type {"dialog"} */ ("dialog:not([open])"))?.showModal();
  }

  /**
   * Styles that need no link.
   * @param {Record<string, string>} texts
   * @param {string} light
   */
  #adopt(texts, light) {
    const sheets = this.#root.adoptedStyleSheets;
    for (const name of STYLES.slice(sheets.length)) {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(texts[name]);
      sheets.push(sheet);
    }
    const { media } = sheets[STYLES.indexOf("light.css")];
    if (media.mediaText !== light) media.mediaText = light;
    return [];
  }
}

if (globalThis.customElements && !customElements.get("wealwoe-table")) customElements.define("wealwoe-table", WealwoeTable);
