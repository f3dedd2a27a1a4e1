// Saving the evidence file, and how to check it where the host has no say.

import { h } from "./dom.js";
import { save } from "./files.js";
import { button } from "./forms.js";
import { saveNotes } from "./storage.js";

/** @import { Viewer } from "./viewer.js" */

/** @param {Viewer} viewer */
export function evidence(viewer) {
  const saveFile = async () => {
    const { name, text } = await viewer.client.evidence().catch((error) => {
      // A host that shuts a player out must not leave them with nothing.
      saveNotes(viewer.client.table, viewer.client.notebook);
      const cause = error.status === 401 ? "This link no longer opens the table." : error.message;
      throw new Error(`${cause} Only your notes and receipts were saved. Check them with another player's evidence file.`);
    });
    save(name, new Blob([text], { type: "application/json" }));
  };
  return [
    h(
      "div.row",
      {},
      button("Save my evidence file", () => viewer.attempt("evidence", saveFile), { class: "primary" }),
    ),
    h(
      "p.muted",
      {},
      "It holds the log, your notes and your receipts, and no secret. To check it without trusting the host, ",
      "open it in a wealwoe verifier on a site that the host does not run, or give it to ",
      h("code", {}, "wealwoe audit"),
      ". Other players' files can go in with it.",
    ),
  ];
}
