// The game's sentences, live or up to the record that is replayed.

import { disputeLink } from "./dispute.js";
import { h } from "./dom.js";
import { commandForm, text } from "./forms.js";

/** @import { Viewer } from "./viewer.js" */

export const RECORDS_SHOWN = 100;

/** @param {Viewer} viewer */
export function story(viewer) {
  const entries = told(viewer)
    .filter(({ lines }) => lines.length)
    .map(({ seq, lines }) =>
      h(
        "li",
        { key: seq },
        h("small.muted", {}, seq),
        h(
          "div",
          {},
          lines.map((line) => [h("p", {}, line), disputeLink(viewer, line)]),
        ),
      ),
    );
  return h(
    "section.panel.stack.story",
    { "aria-label": "Story", part: "story" },
    h("h2", {}, "Story"),
    // A reversed column keeps itself scrolled to the end. It is silent, since the news is spoken.
    h(
      "div.scroll",
      { role: "log", "aria-label": "The story so far", tabindex: 0, "aria-live": "off" },
      h("ol", {}, entries),
    ),
    h(
      "div",
      { hidden: !viewer.seat },
      commandForm(
        viewer,
        "Write",
        { do: "note" },
        text("A note for the log", "text", { required: true, "data-once": true }),
      ),
    ),
  );
}

/**
 * The records up to the one on show. Those from before the client's own are fetched as needed.
 * @param {Viewer} viewer
 * @returns {{ seq: number, lines: string[] }[]}
 */
function told(viewer) {
  const { client, past } = viewer;
  const held = client.story.map(({ record, lines }) => ({ seq: record.seq, lines }));
  if (!past) return held.slice(-RECORDS_SHOWN);
  const after = Math.max(0, past.seq - RECORDS_SHOWN);
  const shown = (/** @type {{ seq: number }} */ { seq }) => after < seq && seq <= past.seq;
  if (held[0]?.seq <= after + 1) return held.filter(shown);
  const earlier = (viewer.view.earlier ?? []).filter(shown);
  // A fetch that failed is tried again only at another record.
  if (earlier.length < past.seq - after && viewer.view.sought !== past && !viewer.isBusy("story")) {
    viewer.view.sought = past;
    // With some to spare on either side, so that a step needs no fetch.
    void viewer.attempt("story", () => fetchStory(viewer, Math.max(0, after - RECORDS_SHOWN / 2)));
  }
  return earlier;
}

/**
 * @param {Viewer} viewer
 * @param {number} after
 */
async function fetchStory(viewer, after) {
  /** @type {import("../types.js").StoryReply} */
  const reply = await (await viewer.client.fetch(`story?after=${after}&limit=${2 * RECORDS_SHOWN}`)).json();
  viewer.view.earlier = reply.lines.map((lines, place) => ({ seq: after + place + 1, lines }));
}

/**
 * Whoever acts wants to see what comes of it, also where the site around the table acts for them.
 * @param {Viewer} viewer
 * @param {import("../types.js").LogRecord} record
 */
export function leaveReplay(viewer, { command }) {
  const own = command.by === viewer.seat && command.do !== "nonce";
  if (own && viewer.wanted !== null) void viewer.replay(null);
}
