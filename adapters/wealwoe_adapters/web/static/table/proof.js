// The Proof panel: what this browser has kept as a witness, and the log itself.

import { signingWords } from "./devices.js";
import { h } from "./dom.js";
import { download, save } from "./files.js";
import { button, check } from "./forms.js";
import { counted } from "./words.js";

/** @import { Viewer } from "./viewer.js" */

/** @param {Viewer} viewer */
export function proofPanel(viewer) {
  const { alarms, notebook, role, unconfirmed } = viewer.client;
  const onchange = (/** @type {Event} */ { target }) => {
    notebook.shared = /** @type {HTMLInputElement} */ (target).checked;
    viewer.redraw();
  };
  return [
    h(
      "p",
      {},
      "A witnessed throw mixes the host's secret with a number from a player's browser, so that neither can pick the dice. ",
      "This page checks each one that it sees. But the host served the page, so what it says is the host's word.",
    ),
    signingWords(viewer),
    h(
      "p.muted",
      {},
      `Kept here: ${counted(notebook.notes().length, "note")} and ${counted(notebook.receipts().length, "receipt")}.`,
    ),
    !notebook.durable &&
      h("p.bad", {}, "⚠ This browser cannot save them. Download them before you close the page."),
    h("div.row", {}, downloads(viewer)),
    h(
      "p.muted",
      {},
      "To check both: ",
      h("code", {}, `wealwoe audit ${logName(viewer)} --notes ${notesName(viewer)}`),
    ),
    alarms.slice(0, viewer.view.dismissed ?? 0).map(({ seq, message }) => h("p.bad", {}, `⚠ Record ${seq}: ${message}`)),
    unconfirmed.length > 0 &&
      h(
        "p",
        {},
        `Your seat witnessed ${counted(unconfirmed.length, "throw")} that this browser did not answer. `,
        "Only the device that did can confirm those: save its evidence file too.",
      ),
    role === "player" &&
      check("I also play this seat on another device", "shared", { checked: notebook.shared, onchange }),
  ];
}

/**
 * Only the player knows whether they have another device, so they are asked, once.
 * @param {Viewer} viewer
 */
export function otherDevice(viewer) {
  const { notebook, unconfirmed } = viewer.client;
  if (!unconfirmed.length || notebook.shared) return null;
  const agree = () => {
    notebook.shared = true;
    viewer.redraw();
  };
  return h(
    "div.banner.stack",
    { role: "status" },
    h(
      "p",
      {},
      `Your seat witnessed ${counted(unconfirmed.length, "throw")} that this browser did not answer, `,
      `the latest in record ${unconfirmed.at(-1)?.seq}. `,
      "If you have used no other device or browser, the host could have chosen those dice.",
    ),
    h("div.row", {}, button("That was my other device", agree)),
  );
}

/** @param {Viewer} viewer */
export function downloads(viewer) {
  const notes = async () => {
    // Notes matter most when the host has gone, so they do not wait long on a last receipt.
    await Promise.race([viewer.client.receipt().catch(() => {}), new Promise((go) => setTimeout(go, 3000))]);
    save(notesName(viewer), new Blob([viewer.client.notebook.text()], { type: "application/jsonl" }));
  };
  return [
    button("Download notes and receipts", () => viewer.attempt("notes", notes)),
    button("Download the log", () => download(viewer, "log", logName(viewer))),
  ];
}

/** @param {Viewer} viewer */
function logName({ client }) {
  return `table-${client.table.slice(0, 8)}.wwlog`;
}

/** @param {Viewer} viewer */
function notesName({ client }) {
  return `notes-${client.table.slice(0, 8)}.jsonl`;
}
