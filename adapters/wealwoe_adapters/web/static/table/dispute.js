// "Dispute this roll": the roll's whole story, and the files that settle it.

import { h } from "./dom.js";
import { button, form, submit, text } from "./forms.js";
import { download, downloads } from "./proof.js";

/** @import { Viewer } from "./viewer.js" */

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
 * @param {Viewer} viewer
 * @param {import("./dom.js").Child} notice shown in here, since a dialog covers all else
 */
export function disputeDialog(viewer, notice) {
  if (!viewer.view.dispute) return null;
  const { roll, story, failed } = viewer.view.dispute;
  const moments = (story?.moments ?? []).filter((/** @type {any} */ moment) => moment.text);
  const close = (/** @type {Event} */ { target }) =>
    /** @type {Element} */ (target).closest("dialog")?.close();
  const object = async (/** @type {{ why?: string }} */ { why }) => {
    const sent = await viewer.send({ do: "note", text: `I dispute roll ${roll}: ${why}` });
    if (sent) viewer.tell("Your objection is in the log.");
    return sent;
  };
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
      h(
        "p.muted",
        {},
        "The report is one page that checks itself, with no server. Your notes show if the log was rewritten.",
      ),
      h(
        "div.row",
        {},
        button("Download the report", () => download(viewer, `report?roll=${roll}`, `roll-${roll}.html`), {
          class: "primary",
        }),
        downloads(viewer),
      ),
      viewer.seat &&
        form(
          viewer,
          "Object",
          object,
          text("Your objection", "why", { required: true, maxlength: 1900, "data-once": true }),
          submit("Write it in the log"),
        ),
      notice,
    ),
  );
}
