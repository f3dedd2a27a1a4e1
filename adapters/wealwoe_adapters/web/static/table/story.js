// The game's sentences, and the slider that replays it.

import { h } from "./dom.js";
import { button, commandForm, text } from "./forms.js";

/** @import { Viewer } from "./viewer.js" */

export const RECORDS_SHOWN = 100;

/** @param {Viewer} viewer */
export function story(viewer) {
  const told = viewer.client.story.filter(({ record }) => record.seq <= (viewer.past?.seq ?? Infinity));
  const entries = told
    .slice(-RECORDS_SHOWN)
    .filter(({ lines }) => lines.length)
    .map(({ record, lines }) =>
      h(
        "li",
        { key: record.seq },
        h("small.muted", {}, record.seq),
        h(
          "div",
          {},
          lines.map((line) => h("p", {}, line)),
        ),
      ),
    );
  return h(
    "section.panel.stack.story",
    { "aria-label": "Story", part: "story" },
    h("h2", {}, "Story"),
    // A reversed column keeps itself scrolled to the end.
    h(
      "div.scroll",
      { role: "log", "aria-label": "The story so far", tabindex: 0, "aria-live": viewer.past ? "off" : "polite" },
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
 */
export function replay(viewer) {
  const last = viewer.client.seq;
  const live = viewer.wanted === null;
  const at = viewer.wanted ?? last;
  const oninput = (/** @type {Event} */ { target }) =>
    viewer.replay(/** @type {HTMLInputElement} */ (target).valueAsNumber);
  const play = () => (viewer.playing ? viewer.replay(at) : viewer.replay(live ? 1 : at + 1, true));
  // Not `button`, since quick presses all count here; and not `disabled`, which drops the focus.
  const step = (/** @type {string} */ sign, /** @type {string} */ name, /** @type {number} */ by) => {
    const onclick = () => viewer.replay((viewer.wanted ?? last) + by);
    const ended = by < 0 ? at === 1 : live;
    return h("button.step", { type: "button", onclick, "aria-label": name, "aria-disabled": ended }, sign);
  };
  return h(
    "section.replay",
    { "aria-label": "Replay", class: viewer.past && "on" },
    h(
      "div.line",
      {},
      button(viewer.playing ? "Pause" : viewer.past ? "Play" : "Replay", play, { class: "quiet" }),
      step("‹", "Previous record", -1),
      h("input", {
        type: "range",
        min: 1,
        max: last,
        value: at,
        oninput,
        "aria-label": "Replay",
        "aria-valuetext": live ? "Live" : `Record ${at} of ${last}`,
      }),
      step("›", "Next record", 1),
      button("Live", () => viewer.replay(null), {
        class: "quiet",
        "aria-label": live ? "Live" : "Back to live",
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
}
