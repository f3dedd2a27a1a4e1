// The whole table, put together from its parts.

import { bowls } from "./bowls.js";
import { disputeByNumber, disputeDialog, objections } from "./dispute.js";
import { newDevice, signingTag } from "./devices.js";
import { h } from "./dom.js";
import { evidence } from "./evidence.js";
import { button } from "./forms.js";
import { gmPanel } from "./gm.js";
import { partyPanel } from "./party.js";
import { otherDevice, proofPanel } from "./proof.js";
import { replay } from "./replay.js";
import { rolls } from "./rolls.js";
import { seatsPanel } from "./seating.js";
import { awaited, clock, effects, looseThrows, seats, tenDice } from "./status.js";
import { storageWarning } from "./storage.js";
import { story } from "./story.js";
import { rollPanel } from "./terms.js";
import { listed } from "./words.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { Child } from "./dom.js" */

const ALARMS_SHOWN = 5;

/** @param {string} text */
export function message(text) {
  return h("p.empty", { role: "status" }, text);
}

/** @param {Viewer} viewer */
export function layout(viewer) {
  const { client } = viewer;
  if (!client.state || !viewer.systems.length) return message(client.trouble || "Taking your seat…");
  const { state } = viewer.shown;
  const away = viewer.state.seats.some((seat) => seat.seat === viewer.seat && seat.away);
  return [
    h(
      "header.top",
      { part: "bar" },
      h("h2", {}, state.title),
      client.role === "spectator" && h("span.tag", {}, "Watching"),
      signingTag(viewer),
      concern(viewer),
      headline(viewer),
    ),
    client.status !== "live" &&
      h("p.banner", { role: "alert" }, client.trouble, client.status === "reconnecting" && " Trying again…"),
    alarms(viewer),
    otherDevice(viewer),
    newDevice(viewer),
    storageWarning(viewer),
    objections(viewer),
    away &&
      h(
        "div.banner.line",
        {},
        "You are away, and nothing waits on you.",
        button("Come back", () => viewer.send({ do: "back" })),
      ),
    h(
      "div.columns",
      {},
      felt(viewer),
      h("div.side.stack", {}, viewer.line.sketch(), panels(viewer), story(viewer)),
    ),
    disputeDialog(viewer, notice(viewer)),
    h("div.foot", {}, viewer.news.shown(), sending(viewer), !viewer.view.dispute && notice(viewer)),
    viewer.news.spoken(),
  ];
}

/**
 * @param {Viewer} viewer
 * @param {boolean} [ended] whether this is a saved game, which has an end and is never live
 */
export function felt(viewer, ended) {
  const { shown } = viewer;
  const { state } = shown;
  return h(
    "div.felt.stack",
    { tabindex: -1, part: "felt" },
    // First, so that nothing that a replay changes can move its controls.
    replay(viewer, ended),
    state.uses_pools && bowls(state),
    seats(shown),
    effects(shown),
    clock(shown),
    // The live table stays drawn during a replay, so that what was typed in it is kept.
    h("div.stack", { hidden: !!viewer.past }, play(viewer)),
    viewer.past && h("div.stack", {}, play(shown)),
  );
}

/** @param {Viewer} viewer */
function play(viewer) {
  return [tenDice(viewer), looseThrows(viewer), rolls(viewer)];
}

/** @param {Viewer} viewer */
function headline(viewer) {
  const waiting = awaited(viewer.state);
  const onclick = async (/** @type {Event} */ { target }) => {
    const table = /** @type {Element} */ (target).closest(".table");
    if (viewer.past) {
      void viewer.replay(null);
      await new Promise(requestAnimationFrame);
    }
    const card = table?.querySelector(".card.mine");
    card?.scrollIntoView({ block: "nearest" });
    card?.querySelector("button")?.focus();
  };
  const mine = waiting.has(viewer.seat ?? "") && h("button.primary", { type: "button", onclick }, "Your move");
  const others = viewer.past ? "Replaying" : waiting.size > 0 && `Waiting on ${listed([...waiting])}`;
  return h("p.headline", { role: "status" }, mine || others);
}

/**
 * The banners scroll out of sight, so the bar that stays leads back to them.
 * @param {Viewer} viewer
 */
function concern({ client, view }) {
  const word = client.alarms.length > (view.dismissed ?? 0) ? "Warning" : client.status !== "live" && "Offline";
  const onclick = (/** @type {Event} */ { target }) =>
    /** @type {Element} */ (target).closest(".table")?.scrollIntoView({ block: "start" });
  return word && h("button.concern", { type: "button", onclick }, `⚠ ${word}`);
}

/** @param {Viewer} viewer */
function alarms(viewer) {
  const unseen = viewer.client.alarms.slice(viewer.view.dismissed ?? 0).slice(0, ALARMS_SHOWN);
  const dismiss = () => viewer.show("dismissed", (viewer.view.dismissed ?? 0) + unseen.length);
  return (
    unseen.length > 0 &&
    h(
      "div.banner.alarm.stack",
      { role: "alert" },
      h("strong", {}, "⚠ Something needs a look. Save your evidence file, under Proof."),
      unseen.map(({ seq, message }) => h("p", {}, `Record ${seq}: ${message}`)),
      h("div.row", {}, button("Dismiss", dismiss)),
    )
  );
}

/** @param {Viewer} viewer */
function sending({ isSending, client }) {
  const text = client.status === "live" ? "Sending your move…" : "Your move will be sent once you are back online.";
  return isSending && h("p.notice.sending", { role: "status" }, text);
}

/** @param {Viewer} viewer */
function notice(viewer) {
  if (!viewer.notice) return null;
  const { text, bad } = viewer.notice;
  return h(
    "div.notice.line",
    { role: "alert", class: bad && "refusal" },
    h("span", {}, bad && "⚠ ", text),
    button("OK", () => viewer.tell(null), { class: "quiet" }),
  );
}

/** @param {Viewer} viewer */
function panels(viewer) {
  /** @type {Record<string, (viewer: Viewer) => Child>} */
  const all = {
    ...(viewer.seat && { Roll: rollPanel }),
    ...(viewer.isGm && { GM: gmPanel }),
    ...(viewer.seat && { Party: partyPanel }),
    ...(viewer.seat && { Seats: seatsPanel }),
    Proof: (viewer) => [evidence(viewer), disputeByNumber(viewer), proofPanel(viewer)],
  };
  const names = Object.keys(all);
  if (viewer.isGm && !viewer.players.length) viewer.view.tab ??= "Seats";
  const chosen = names.includes(viewer.view.tab) ? viewer.view.tab : names[0];
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const at = names.indexOf(chosen);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const place = (to + names.length) % names.length;
    viewer.show("tab", names[place]);
    /** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("button")[place].focus();
  };
  const tabs = names.map((name) =>
    button(name, () => viewer.show("tab", name), {
      key: name,
      role: "tab",
      "aria-selected": name === chosen,
      tabindex: name === chosen ? 0 : -1,
    }),
  );
  // A form that is out of sight stays drawn, so that what was typed in it is kept.
  const bodies = names.map((name) =>
    h(
      "div.stack",
      { key: name, role: "tabpanel", "aria-label": name, hidden: name !== chosen },
      (name === chosen || name !== "Proof") && all[name](viewer),
    ),
  );
  return h(
    "section.panel.stack",
    { tabindex: -1, part: "panel" },
    h("div.tabs", { role: "tablist", onkeydown }, tabs),
    bodies,
  );
}
