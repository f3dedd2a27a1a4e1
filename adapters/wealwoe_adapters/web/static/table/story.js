// The game's sentences, and the slider that replays it.

import { disputeLink } from "./dispute.js";
import { h } from "./dom.js";
import { evenings } from "./evenings.js";
import { button, commandForm, text } from "./forms.js";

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

/**
 * Each control keeps its place and its width throughout, so that it can be pressed again and again.
 * @param {Viewer} viewer
 * @param {boolean} [saved] whether the game has an end, in place of a live table
 */
export function replay(viewer, saved) {
  const [now, back] = saved ? ["End", "To the end"] : ["Live", "Back to live"];
  const last = viewer.client.seq;
  const live = viewer.wanted === null;
  const at = viewer.wanted ?? last;
  const { first, last: end } = viewer.span ?? { first: 1, last };
  const oninput = (/** @type {Event} */ { target }) =>
    viewer.replay(/** @type {HTMLInputElement} */ (target).valueAsNumber);
  const play = () => (viewer.playing ? viewer.replay(at) : viewer.replay(at === end ? first : at + 1, true));
  // Not `button`, since quick presses all count here; and not `disabled`, which drops the focus.
  const step = (/** @type {string} */ sign, /** @type {string} */ name, /** @type {number} */ by) => {
    const onclick = () => viewer.replay((viewer.wanted ?? last) + by);
    const ended = at === (by < 0 ? first : end);
    return h("button.step", { type: "button", onclick, "aria-label": name, "aria-disabled": ended }, sign);
  };
  const slider = h(
    "section.replay",
    { "aria-label": "Replay", class: viewer.past && "on" },
    h(
      "div.line",
      {},
      button(viewer.playing ? "Pause" : viewer.past ? "Play" : "Replay", play, { class: "quiet" }),
      step("‹", "Previous record", -1),
      h("input", {
        type: "range",
        min: first,
        max: end,
        value: at,
        oninput,
        "aria-label": "Replay",
        "aria-valuetext": live ? now : `Record ${at} of ${last}`,
      }),
      step("›", "Next record", 1),
      button(now, () => viewer.replay(null), {
        class: "quiet",
        "aria-label": live ? now : back,
        "aria-disabled": live,
      }),
    ),
    viewer.past &&
      h(
        "p",
        { role: "status" },
        h("strong", {}, `Record ${viewer.past.seq} of ${last}. `),
        viewer.past.lines.join(" "),
      ),
  );
  return [slider, evenings(viewer, saved)];
}
