// The verdict on a game or on one roll, and that roll's story. Every sentence is the engine's.

import { dieFace, tint } from "../static/table/dice.js";
import { dispute } from "../static/table/dispute.js";
import { h } from "../static/table/dom.js";
import { button } from "../static/table/forms.js";

/** @import { Viewer } from "../static/table/viewer.js" */
/** @typedef {{ title: string, meaning: string, remarks: { seq: number, message: string, rolls: number[] }[] }} Kind */
/**
 * @typedef {object} Verdict
 * @property {"good" | "look" | "bad"} tone
 * @property {string} headline
 * @property {string[]} lines
 * @property {Kind[]} faults
 * @property {Kind[]} notices
 * @property {string[]} proven
 * @property {string[]} unproven
 */

const FEW = 3;
const REMARKS = 20;
const ROLLS_NAMED = 3;
const MOST_DICE = 60;
/** How many remarks of a kind are drawn, once more have been asked for. @type {WeakMap<Kind, number>} */
const unfolded = new WeakMap();

/**
 * @param {Verdict} verdict
 * @param {() => void} redraw
 * @param {Viewer} [viewer] opens the rolls that are named
 */
export function grounds({ lines, faults, notices, proven, unproven }, redraw, viewer) {
  const part = (/** @type {string} */ heading, /** @type {unknown[]} */ items, /** @type {any} */ body) =>
    items.length > 0 && h("section.stack", {}, h("h3", {}, heading), body);
  const list = (/** @type {string[]} */ items) =>
    h(
      "ul.plain",
      {},
      items.map((item) => h("li", {}, item)),
    );
  const kinds = (/** @type {Kind[]} */ all, /** @type {boolean} */ open) =>
    all.map((kind) => remarks(kind, open, redraw, viewer));
  return [
    lines.map((line) => h("p", {}, line)),
    part("Faults", faults, kinds(faults, true)),
    part("Worth a look", notices, kinds(notices, notices.flatMap((kind) => kind.remarks).length <= FEW)),
    part("Proven", proven, list(proven)),
    part("Not proven", unproven, list(unproven)),
  ];
}

/**
 * @param {Kind} kind
 * @param {boolean} open
 * @param {() => void} redraw
 * @param {Viewer} [viewer]
 */
function remarks(kind, open, redraw, viewer) {
  const most = unfolded.get(kind) ?? REMARKS;
  const more = () => {
    unfolded.set(kind, 5 * most);
    redraw();
  };
  const link = (/** @type {number} */ roll) =>
    viewer && button(`Roll ${roll}`, () => dispute(viewer, roll), { class: "quiet" });
  return h(
    "details",
    { open },
    h("summary", {}, `${kind.title} (${kind.remarks.length})`),
    h(
      "div.stack",
      {},
      kind.meaning && h("p.muted", {}, kind.meaning),
      h(
        "ul.remarks",
        {},
        kind.remarks
          .slice(0, most)
          .map(({ seq, message, rolls }) =>
            h("li", {}, h("strong", {}, `Record ${seq}. `), message, rolls.slice(0, ROLLS_NAMED).map(link)),
          ),
      ),
      kind.remarks.length > most && button("Show more", more),
    ),
  );
}

/** @param {Viewer} viewer */
export function rollDialog(viewer) {
  if (!viewer.view.dispute) return null;
  const { roll, story, failed } = viewer.view.dispute;
  const close = () => document.querySelector("dialog")?.close();
  return h(
    "dialog",
    { "aria-label": `Roll ${roll}`, onclose: () => viewer.show("dispute", null) },
    h(
      "div.stack",
      {},
      h("div.line", {}, h("h2", {}, `Roll ${roll}`), button("Close", close)),
      story ? told(viewer, story) : h("p", { class: failed ? "bad" : "muted" }, failed ?? "Reading the log…"),
    ),
  );
}

/**
 * @param {Viewer} viewer
 * @param {{ verdict: Verdict, moments: any[], thrown: any[] }} story
 */
function told(viewer, { verdict, moments, thrown }) {
  const replay = (/** @type {number} */ seq) => {
    document.querySelector("dialog")?.close();
    viewer.span = null;
    void viewer.replay(seq);
    const slider = /** @type {HTMLElement} */ (document.querySelector(".replay input"));
    slider.focus({ preventScroll: true });
    slider.closest(".felt")?.scrollIntoView();
  };
  const moment = (/** @type {any} */ { seq, text }) => h("li", {}, h("small.muted", {}, seq), h("p", {}, text));
  const die = (/** @type {any} */ { seat, sides, face, badge: [proven, word] }) =>
    h(
      "span.die",
      { role: "img", "aria-label": `${face ?? "Sealed"}, on a d${sides}: ${word}`, style: tint(viewer.state, seat) },
      dieFace(sides, face ?? "?"),
      h("small", { class: proven ? "good" : "muted" }, proven && "✓ ", word),
    );
  return [
    h("div.dice", {}, thrown.slice(0, MOST_DICE).map(die)),
    h("ol.moments", {}, moments.map(moment)),
    moments.length > 0 && button("Replay it", () => replay(moments[0].seq)),
    h(
      "div.ruling.panel.stack",
      { "data-tone": verdict.tone },
      h("h3", {}, verdict.headline),
      grounds(verdict, viewer.redraw),
    ),
  ];
}
