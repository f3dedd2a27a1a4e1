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
    { "aria-label": "Story" },
    h("h2", {}, "Story"),
    // A reversed column keeps itself scrolled to the end.
    h(
      "div.scroll",
      { role: "log", tabindex: 0, "aria-live": viewer.past ? "off" : "polite" },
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

/** @param {Viewer} viewer */
export function replay(viewer) {
  const last = viewer.client.seq;
  const at = viewer.wanted ?? last;
  const oninput = (/** @type {Event} */ { target }) =>
    viewer.replay(/** @type {HTMLInputElement} */ (target).valueAsNumber);
  const play = () => (viewer.playing ? viewer.replay(at) : viewer.replay(viewer.wanted === null ? 1 : at + 1, true));
  const place = viewer.wanted === null ? "Live" : `Record ${at} of ${last}`;
  return h(
    "section.replay",
    { "aria-label": "Replay", class: viewer.past && "on" },
    h(
      "div.line",
      {},
      button(viewer.playing ? "Pause" : viewer.past ? "Play" : "Replay", play, { class: "quiet" }),
      h("input", {
        type: "range",
        min: 1,
        max: last,
        value: at,
        oninput,
        "aria-label": "Replay",
        "aria-valuetext": place,
      }),
      button(viewer.past ? "Back to live" : "Live", () => viewer.replay(null), {
        class: "quiet",
        disabled: viewer.wanted === null,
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
