// Picking an evening, or a range of dates, for the slider and for a recap.

import { h } from "./dom.js";
import { download } from "./files.js";
import { button, form, select, submit, text } from "./forms.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { Evening } from "../types.js" */

// A day runs from this hour to the same one, so that a game past midnight stays whole.
const DAY_STARTS = 6;
const zone = () => Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC";

/**
 * At a table that has never started an evening, this takes no room until a replay.
 * @param {Viewer} viewer
 * @param {boolean} [saved] whether the game is a file, with no server to write a recap
 */
export function evenings(viewer, saved) {
  const { evening } = viewer.state;
  const { span, view } = viewer;
  if (!evening && !viewer.past && !view.evenings) return null;
  const ontoggle = (/** @type {Event} */ { target }) =>
    /** @type {HTMLDetailsElement} */ (target).open ? list(viewer) : viewer.show("evenings", null);
  /** @type {Evening[]} */
  const known = view.evenings?.listed ?? [];
  if (view.evenings && view.evenings.present !== evening?.title) void list(viewer);
  const day = (/** @type {number} */ time) => new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
  /** @type {[string, string][]} */
  const choices = known.map(({ number, title, began }) => [`${number}`, `${title} (${day(began)})`]);
  const uses = [submit("Replay it"), !saved && submit("Download the recap", { "data-does": "recap" })];
  return h(
    "details",
    { ontoggle },
    h("summary", {}, span ? `Replaying: ${span.title}` : (evening?.title ?? "Evenings")),
    view.evenings &&
      h(
        "div.stack",
        {},
        form(
          viewer,
          "One evening",
          (fields, does) => use(viewer, { evening: Number(fields.evening) }, does),
          select("Evening", "evening", choices.reverse(), { required: true, key: known.length }),
          uses,
        ),
        form(
          viewer,
          "A range of dates",
          ({ since, until }, does) => use(viewer, { since: start(since, 0), until: start(until ?? since, 1) }, does),
          text("From", "since", { type: "date", required: true, min: "1970-01-02" }),
          text("To", "until", { type: "date", min: "1970-01-02" }),
          uses,
          h("p.muted", {}, `A day runs from 0${DAY_STARTS}:00 to 0${DAY_STARTS}:00, ${zone()} time.`),
        ),
        span && h("div.row", {}, button("Replay the whole game", () => whole(viewer))),
      ),
  );
}

/** @param {Viewer} viewer */
async function list(viewer) {
  const asking = { present: viewer.state.evening?.title, listed: viewer.view.evenings?.listed };
  viewer.view.evenings = asking;
  const reply = await viewer.client.ask({ ask: "evenings" });
  if (!reply.ok) return viewer.tell(reply.error.message, true);
  asking.listed = reply.evenings;
  viewer.redraw();
}

/**
 * @param {string} date as a date field gives it
 * @param {number} daysOn
 */
function start(date, daysOn) {
  const [year, month, day] = date.split("-").map(Number);
  return new Date(year, month - 1, day + daysOn, DAY_STARTS).getTime();
}

/**
 * @param {Viewer} viewer
 * @param {{ evening?: number, since?: number, until?: number }} wanted
 * @param {string} does
 */
async function use(viewer, { evening, ...dates }, does) {
  // Asked anew, as the present evening has grown since it was listed.
  const reply = await viewer.ask("evenings", { ask: "evenings", ...dates });
  if (!reply) return;
  /** @type {Evening[]} */
  const found = reply.evenings.filter((/** @type {Evening} */ { number }) => (evening ?? number) === number);
  const [first, last] = [found[0], found[found.length - 1]];
  if (!first) return viewer.tell("Nothing was played then.", true);
  if (does === "recap") {
    const query = Object.entries({ ...(evening === undefined ? dates : { evening }), zone: zone() });
    const route = `recap?${new URLSearchParams(query.map(([name, value]) => [name, `${value}`]))}`;
    return download(viewer, route, `recap-${[...new Set([first.number, last.number])].join("-")}.html`);
  }
  const title = first === last ? first.title : `${first.title} to ${last.title}`;
  viewer.span = { first: first.first, last: last.last, title };
  return viewer.replay(first.first);
}

/** @param {Viewer} viewer */
function whole(viewer) {
  viewer.span = null;
  return viewer.replay(viewer.wanted);
}
