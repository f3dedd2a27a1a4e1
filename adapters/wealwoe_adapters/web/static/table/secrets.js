// The GM's controls for secrets in play: a verdict, and the hidden clock.

import { h } from "./dom.js";
import { button, check } from "./forms.js";
import { sure } from "./people.js";
import { counted } from "./words.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { Result } from "../types.js" */

/**
 * @param {Viewer} viewer
 * @param {Result} result as the players have it
 * @param {Result} secret as the GM has it
 */
export function verdictRow(viewer, result, secret) {
  const give = () => viewer.send({ do: "verdict", roll: result.roll });
  if (result !== secret && result.verdict) {
    return h("p.muted", {}, "The players know the outcome. Only you can see the rest, until you reveal it.");
  }
  return [
    h("p.muted", {}, "Only you can see this, until you reveal it."),
    secret.verdict && h("div.row", {}, button("Tell the outcome", give, { class: "fresh" })),
  ];
}

/**
 * A form's box. It starts ticked while its part of the clock is hidden.
 * @param {Viewer} viewer
 * @param {string} part
 */
export function clockBox({ state }, part) {
  const checked = state.clock.hidden.some((hidden) => hidden === part);
  return h("div", { key: `${part} ${checked}` }, check("Hidden", "hidden", { checked }));
}

/** @param {Viewer} viewer */
export function revealClock(viewer) {
  const { unrevealed } = viewer.state.clock;
  const warning = `Everyone will see ${counted(unrevealed, "hidden move")}, with any hidden table and timers.`;
  return unrevealed > 0 && h("div.row", {}, sure(viewer, "Reveal the clock", warning, { do: "reveal", clock: true }));
}
