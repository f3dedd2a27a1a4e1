// "Dispute this roll": the roll's whole story, and the files that settle it.

import { h } from "./dom.js";
import { evidence } from "./evidence.js";
import { download } from "./files.js";
import { button, form, number, submit, text } from "./forms.js";
import { downloads } from "./proof.js";

/** @import { Viewer } from "./viewer.js" */

const OBJECTIONS_SHOWN = 3;

/**
 * @param {Viewer} viewer
 * @param {number} roll
 */
export async function dispute(viewer, roll) {
  // What is on show stays until the answer comes, and only the latest question's answer counts.
  const asking = { roll, story: viewer.view.dispute?.roll === roll ? viewer.view.dispute.story : undefined };
  viewer.show("dispute", asking);
  const reply = await viewer.client.ask({ ask: "roll", roll });
  if (viewer.view.dispute !== asking) return;
  viewer.show("dispute", reply.ok ? { roll, story: reply } : { roll, failed: reply.error.message });
}

/**
 * Read the open dialog's story again if a record may have changed it.
 * @param {Viewer} viewer
 * @param {import("../types.js").LogRecord} record
 */
export function followDispute(viewer, { events }) {
  const roll = viewer.view.dispute?.roll;
  const touches = (/** @type {Record<string, any>} */ event) =>
    event.type === "command-undone" || [event.roll, event.first, event.second].includes(roll);
  if (roll && events.some(touches)) void dispute(viewer, roll);
}

/**
 * The story calls each roll by a sentence that starts with its number, whatever became of it.
 * @param {Viewer} viewer
 * @param {string} line
 */
export function disputeLink(viewer, line) {
  const roll = Number(line.match(/^Roll (\d+): /)?.[1]);
  const props = { class: "quiet", "aria-label": `Dispute roll ${roll}` };
  return roll > 0 && button("Dispute", () => dispute(viewer, roll), props);
}

/** @param {Viewer} viewer */
export function disputeByNumber(viewer) {
  const open = (/** @type {{ roll?: number }} */ { roll }) => roll && void dispute(viewer, roll);
  const field = number("Any roll, by its number", "roll", { required: true, min: 1 });
  return form(viewer, "Dispute a roll", open, field, submit("Dispute it"));
}

/**
 * The objections that the GM has yet to answer.
 * @param {Viewer} viewer
 */
export function objections(viewer) {
  const waiting = viewer.state.gm === viewer.seat ? viewer.state.objections : [];
  const rows = waiting.slice(-OBJECTIONS_SHOWN).map(({ by, roll }) =>
    h(
      "div.line",
      {},
      `${by} objects to roll ${roll}.`,
      button("Read and answer", () => dispute(viewer, roll)),
    ),
  );
  return rows.length > 0 && h("div.banner.stack", {}, rows);
}

/**
 * @param {Viewer} viewer
 * @param {number} roll
 */
function objecting(viewer, roll) {
  return saying(viewer, { do: "object", roll }, "Object", "Your objection");
}

/**
 * @param {Viewer} viewer
 * @param {number} roll
 */
function answering(viewer, roll) {
  const disputed = viewer.view.dispute?.story?.moments.some(
    (/** @type {any} */ { event }) => event.type === "objection-raised" && event.by !== viewer.seat,
  );
  return disputed ? saying(viewer, { do: "answer", roll }, "Answer", "Your answer") : objecting(viewer, roll);
}

/**
 * @param {Viewer} viewer
 * @param {{ do: "object" | "answer", roll: number }} command
 * @param {string} label
 * @param {string} what
 */
function saying(viewer, command, label, what) {
  const send = async (/** @type {{ text?: string }} */ { text }) => {
    if (!text) return viewer.tell(`${what} cannot be blank.`, true);
    const sent = await viewer.send({ ...command, text });
    if (sent) viewer.tell(`${what} is in the log.`);
    return sent;
  };
  const field = text(what, "text", { required: true, "data-once": true });
  return form(viewer, label, send, field, submit("Write it in the log"));
}

/**
 * @param {Viewer} viewer
 * @param {import("./dom.js").Child} notice shown in here, since a dialog covers all else
 */
export function disputeDialog(viewer, notice) {
  if (!viewer.view.dispute) return null;
  const { roll, story, failed } = viewer.view.dispute;
  const moments = (story?.moments ?? []).filter((/** @type {any} */ moment) => moment.text);
  const close = (/** @type {Event} */ { target }) =>
    /** @type {Element} */ (target).closest("dialog")?.close();
  return h(
    "dialog",
    { "aria-label": `Dispute roll ${roll}`, onclose: () => viewer.show("dispute", null) },
    h(
      "div.stack",
      {},
      h(
        "div.line",
        {},
        h("h2", {}, `Roll ${roll}, from the log`),
        h("button.quiet", { type: "button", onclick: close }, "Close"),
      ),
      !story && h("p", { class: failed ? "bad" : "muted" }, failed ?? "Reading the log…"),
      h(
        "ol.moments",
        {},
        moments.map((/** @type {any} */ { seq, text, undone_by: undone }) =>
          h(
            "li",
            {},
            h("small.muted", {}, seq),
            h("p", {}, text, undone && ` (Undone in record ${undone}.)`),
          ),
        ),
      ),
      viewer.seat && (viewer.state.gm === viewer.seat ? answering(viewer, roll) : objecting(viewer, roll)),
      h("p.muted", {}, "This story and the report come from the host, and are the host's word."),
      evidence(viewer),
      h(
        "div.row",
        {},
        button("Download the report", () => download(viewer, `report?roll=${roll}`, `roll-${roll}.html`)),
        downloads(viewer),
      ),
      notice,
    ),
  );
}
