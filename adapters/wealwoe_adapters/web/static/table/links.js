// A link, to be copied, saved, or scanned by a phone across the table.

import { h } from "./dom.js";
import { button, text } from "./forms.js";

/** @import { Viewer } from "./viewer.js" */

/** The blank border that a scanner needs, in modules. */
const QUIET = 4;

/**
 * @param {Viewer} viewer
 * @param {string} label
 * @param {string} link
 * @param {() => void} [copied]
 */
export function linkRow(viewer, label, link, copied) {
  const copy = async (/** @type {Event} */ { target }) => {
    /** @type {HTMLElement} */ (target).closest(".fields")?.querySelector("input")?.select();
    // A page on plain HTTP, or in a frame, may have no clipboard.
    const written = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    if (!written && !document.execCommand("copy")) return viewer.tell("The link is selected: copy it from there.");
    viewer.tell("Copied.");
    copied?.();
  };
  // One code at a time, so that a camera cannot pick up a neighbour's seat.
  const rows = viewer.view.code?.link === link && viewer.view.code.rows;
  const toggle = () =>
    viewer.attempt("code", async () => {
      const drawn = !rows && (await viewer.client.fetch("qr", { method: "POST", body: { link } }));
      viewer.show("code", drawn && { link, rows: (await drawn.json()).rows });
    });
  return h(
    "div.fields.link",
    {},
    text(label, "link", { readonly: true, value: link }),
    h("button", { type: "button", onclick: copy }, "Copy"),
    button("QR code", toggle, { "aria-expanded": Boolean(rows) }),
    rows && h("div.whole", {}, qrCode(rows, `QR code: ${label}`)),
  );
}

/**
 * Black on white in either theme, since some cameras read nothing else.
 * @param {string[]} rows
 * @param {string} label
 */
function qrCode(rows, label) {
  const size = rows.length + 2 * QUIET;
  const runs = rows.flatMap((row, y) =>
    [...row.matchAll(/1+/g)].map(({ 0: run, index }) => `M${index + QUIET} ${y + QUIET}h${run.length}v1h-${run.length}z`),
  );
  return h(
    "svg.code",
    { viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": label, "shape-rendering": "crispEdges" },
    h("path", { fill: "#fff", d: `M0 0h${size}v${size}H0z` }),
    h("path", { fill: "#000", d: runs.join("") }),
  );
}

/**
 * Where others reach the server: at its public URL if it has one, and else where this page does.
 * @param {Viewer} viewer
 * @returns {URL}
 */
export function address(viewer) {
  const { client, view } = viewer;
  if (!view.address) {
    view.address = client.server;
    client
      .fetch("../../health")
      .then((response) => response.json())
      .then(({ public_url: url }) => url && viewer.show("address", new URL(url)))
      .catch(() => {});
  }
  return view.address;
}
