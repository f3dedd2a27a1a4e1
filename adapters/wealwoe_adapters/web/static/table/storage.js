// Making room in this browser's storage: each table's notes are saved to a file, and then cleared.

import { Notebook, notedTables } from "../notebook.js";
import { h } from "./dom.js";
import { save } from "./files.js";
import { button } from "./forms.js";
import { counted } from "./words.js";

/** @import { Viewer } from "./viewer.js" */

/** The text last downloaded of each table's notes. Only what it holds is cleared. @type {Map<string, string>} */
const saved = new Map();

/** @param {Viewer} viewer */
export function storageWarning(viewer) {
  const { notebook, table } = viewer.client;
  const changed = () => {
    notebook.saveAgain();
    viewer.client.dispatchEvent(new Event("change")); // the page around may have a seat to save
  };
  return (
    !notebook.durable &&
    h(
      "div.banner.stack",
      {},
      h("p", { role: "status" }, "⚠ This browser's storage is full or turned off, so new notes and seats last only while the page is open."),
      storedNotes(changed, { [table]: notebook }),
    )
  );
}

/**
 * Clearing is a second press, since a page cannot tell whether a download was kept.
 * @param {() => void} changed
 * @param {Record<string, Notebook>} open those in use, which may hold more than the storage does
 */
export function storedNotes(changed, open = {}) {
  const rows = [...notedTables()].map(([table, count]) => {
    const name = `table ${table.slice(0, 8)}`;
    const notebook = () => open[table] ?? new Notebook(table);
    const download = () => {
      saved.set(table, saveNotes(table, notebook()));
      changed();
    };
    const clear = () => {
      notebook().clear(saved.get(table) ?? "");
      saved.delete(table);
      changed();
    };
    return h(
      "li.row",
      { key: table },
      h("span.grow", {}, `${counted(count, "note")} of ${name}`),
      button("Save", download, { "aria-label": `Save the notes of ${name}` }),
      button("Clear", clear, { "aria-label": `Clear the saved notes of ${name}`, disabled: !saved.has(table) }),
    );
  });
  return (
    rows.length > 0 && [
      h("p.muted", {}, "To make room, save a table's notes to a file, then clear them. The audit reads the file."),
      h("ul.stack", {}, rows),
    ]
  );
}

/**
 * @param {string} table
 * @param {Notebook} notebook
 */
export function saveNotes(table, notebook) {
  const text = notebook.text();
  // Named by their last record, so that a later file does not replace one whose notes were cleared.
  const name = `notes-${table.slice(0, 8)}-to-${notebook.notes().at(-1)?.seq ?? 0}.jsonl`;
  save(name, new Blob([text], { type: "application/jsonl" }));
  return text;
}
