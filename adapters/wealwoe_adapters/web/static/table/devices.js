// Whether this device signs, and the question to a seat that another device has signed for.

import { h } from "./dom.js";
import { button } from "./forms.js";

/** @import { Viewer } from "./viewer.js" */

/** @param {Viewer} viewer */
export function signingTag({ client }) {
  if (client.signing === "off" && client.unsigned && client.seat) {
    return h("span.tag", { title: client.unsigned }, "Unsigned");
  }
  return client.signing === "unvouched" && h("span.tag", { title: UNVOUCHED }, "New device");
}

const UNVOUCHED =
  "Another device signed for your seat first. If it is yours, open the table there and confirm this one. " +
  "If it is lost, play on. If you never had another, tell the table.";

/** @param {Viewer} viewer */
export function signingWords({ client }) {
  const on = "This browser signs your commands, so an audit can tell them from any that the host makes up.";
  const words = { on, unvouched: UNVOUCHED, off: client.unsigned }[client.signing];
  return !!client.seat && !!words && h("p.muted", {}, words);
}

/** @param {Viewer} viewer */
export function newDevice(viewer) {
  const { client } = viewer;
  const asking = viewer.state.devices?.find(({ seat, standing }) => seat === client.seat && standing === "new");
  if (!asking || client.signing !== "on") return false;
  const answer = (/** @type {boolean} */ mine) => () => viewer.send({ do: "vouch", key: asking.key, mine });
  return h(
    "div.banner.line",
    {},
    h("span", { role: "status" }, `Another device signed as you, in record ${asking.since}. Is it yours?`),
    button("It is mine", answer(true)),
    button("Not mine", answer(false)),
  );
}
