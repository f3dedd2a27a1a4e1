// The slider that replays the game.

import { h } from "./dom.js";
import { evenings } from "./evenings.js";
import { button } from "./forms.js";

/** @import { Viewer } from "./viewer.js" */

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
