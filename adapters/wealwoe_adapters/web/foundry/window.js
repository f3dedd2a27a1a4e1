// The window. What it shows stays in the page while it is closed, so that the seat keeps its one
// connection, and goes on witnessing throws.

import { h, patch } from "../static/table/dom.js";

/** @import { Child } from "../static/table/dom.js" */

const STYLES = ["window.css", "../static/controls.css", "../static/light.css", "../static/tabletop/around.css"];

/** Its shadow keeps Foundry's styles and ours apart. */
export const view = document.createElement("div");
const root = view.attachShadow({ mode: "open" });
// Foundry sees only the shadow's host, and would take typing for its shortcuts: Delete removes a token.
view.dataset.keyboardFocus = "true";
view.addEventListener("keydown", (event) => event.stopPropagation());

export function stow() {
  view.hidden = true;
  document.body.append(view);
}

export function theme() {
  return document.body.classList.contains("theme-light") ? "light" : "dark";
}

/** @param {...Child} children */
export function draw(...children) {
  const link = (/** @type {string} */ path) =>
    h("link", {
      rel: "stylesheet",
      href: new URL(path, import.meta.url).href,
      media: path.endsWith("light.css") && theme() === "dark" && "not all",
    });
  patch(root, [STYLES.map(link), children]);
}

export function shownClient() {
  return /** @type {import("../static/wealwoe-table.js").WealwoeTable | null} */ (root.querySelector("wealwoe-table"))?.client;
}

class TableWindow extends foundry.applications.api.ApplicationV2 {
  /** @override */
  static DEFAULT_OPTIONS = {
    id: "wealwoe",
    window: { title: "wealwoe", icon: "fa-solid fa-dice-d10", resizable: true },
    position: { width: 440, height: 680 },
  };

  /** @override */
  async _renderHTML() {}

  /** @override */
  _replaceHTML() {}

  /** Only now is the frame in the page. Out of it for a moment, the table would hang up. @override */
  async _onRender() {
    const content = /** @type {HTMLElement} */ (this.element.querySelector(".window-content"));
    content.style.padding = "0";
    if (view.parentNode !== content) content.append(view);
    view.hidden = false;
  }

  /** @override */
  async _preClose() {
    stow();
  }
}

/** @type {TableWindow | undefined} */
let frame;

export async function open() {
  frame ??= new TableWindow();
  await frame.render({ force: true });
  if (frame.minimized) await frame.maximize();
  frame.bringToFront();
}
