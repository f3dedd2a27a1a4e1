// Carrying the party in a spreadsheet.

import { h } from "./dom.js";
import { save } from "./files.js";
import { form, submit } from "./forms.js";
import { listed } from "./words.js";

/** @import { Viewer } from "./viewer.js" */

const EXAMPLE = "name\tseat\tdex save\trapier\nWren\tann\t+5\t+7 1d8+4";

/** @param {Viewer} viewer */
export function pasted(viewer) {
  /** @type {Parameters<typeof form>[2]} */
  const work = async () => {
    const reply = await viewer.ask("party", { ask: "party", text: viewer.draft.get("party") ?? "" }, true);
    const commands = reply?.commands.map((/** @type {any} */ { by, ...command }) => command);
    if (!reply || !(await viewer.send(...commands))) return;
    viewer.draft.set("party", "");
    if (reply.left_out.length) viewer.tell(`Left out: ${listed(reply.left_out)}.`);
  };
  const cells = h("textarea", { rows: 5, required: true, placeholder: EXAMPLE, ...viewer.draft.bind("party", "table") });
  const onchange = async (/** @type {Event} */ { target }) => {
    const [file] = /** @type {HTMLInputElement} */ (target).files ?? [];
    if (file) viewer.draft.set("party", decoded(new Uint8Array(await file.arrayBuffer())));
  };
  return form(
    viewer,
    "Bring the party",
    work,
    h("label.field.whole", {}, h("span", {}, "Cells, with their headings"), cells),
    h("label.field.wide", {}, h("span", {}, "Or a CSV file"), h("input", { type: "file", accept: ".csv,.tsv,.txt", onchange })),
    submit("Bring the party"),
  );
}

/**
 * Excel saves in any of these.
 * @param {Uint8Array} bytes
 */
function decoded(bytes) {
  try {
    return new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** @param {Viewer} viewer */
export async function saveParty(viewer) {
  const reply = await viewer.ask("party", { ask: "party" });
  // Without the mark, Excel misreads accents.
  if (reply) save("party.csv", new Blob(["\ufeff", reply.csv], { type: "text/csv" }));
}
