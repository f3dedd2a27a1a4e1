// The extension's popover: the live table, and around it whatever it takes to get a seat there.

import { h, patch } from "../table/dom.js";
import { button } from "../table/forms.js";
import { awaited } from "../table/status.js";
import "../wealwoe-table.js";
import { GmSide } from "./gm.js";
import { PlayerSide } from "./player.js";
import { Room } from "./room.js";
import OBR from "./sdk.js";
import { panel, reason, SERVER } from "./side.js";

/** @import { Child } from "../table/dom.js" */
/** @import { WealwoeTable } from "../wealwoe-table.js" */
/** @import { Sdk } from "./sdk.js" */

const ASK_EVERY_MS = 5000;
const SUPPLY_THE_SDK = `npm install @owlbear-rodeo/sdk@3 esbuild

npx esbuild @owlbear-rodeo/sdk --bundle --format=esm --minify --outfile=owlbear-sdk.js

wealwoe serve --owlbear-sdk owlbear-sdk.js`;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const client = () => /** @type {WealwoeTable | null} */ (main.querySelector("wealwoe-table"))?.client;

/**
 * @param {string} heading
 * @param {...Child} children
 */
function tell(heading, ...children) {
  patch(main, [h("div.around.stack", {}, panel(heading, ...children))]);
}

/** @param {Sdk} obr */
async function run(obr) {
  const room = new Room(obr);
  await room.enter();
  const choose = () => new (room.isGm ? GmSide : PlayerSide)(room, client, redraw);
  let side = choose();
  let due = false;

  // Not on an animation frame: a closed popover gets none, and its badge must still change.
  function redraw() {
    if (due) return;
    due = true;
    queueMicrotask(() => {
      due = false;
      draw(side);
    });
  }

  room.onchange = () => {
    if (room.isGm !== side instanceof GmSide) (side = choose()).start();
    redraw();
  };
  room.onmessage = (said, sender) => {
    side.hear(said, sender);
    redraw();
  };
  main.addEventListener("wealwoe-change", redraw);
  addEventListener("storage", redraw);
  setInterval(() => side.repeat(), ASK_EVERY_MS);
  side.start();
  redraw();
}

/** @param {GmSide | PlayerSide} side */
function draw(side) {
  const { seat, durable } = side.pocket;
  const forgetful = "This browser keeps nothing for this frame, so a reload loses your seat. Copy “Your own link”, under Seats.";
  patch(main, [
    h(
      "div.around.stack",
      {},
      side.trouble && h("p.panel.bad", { role: "alert" }, `⚠ ${side.trouble}`),
      seat && !durable && h("p.panel.muted", {}, forgetful),
      side.above(),
    ),
    seat && h("wealwoe-table", seat),
    h("div.around", {}, side.below()),
  ]);
  const shown = client();
  const myMove = shown?.state && shown.seat && awaited(shown.state).has(shown.seat);
  side.room.badge(side.waiting ? `${side.waiting}` : myMove ? "!" : "");
}

if (!OBR) {
  tell(
    "The Owlbear Rodeo SDK is missing",
    h("p", {}, "wealwoe does not include it. Whoever runs this server can make the file once, with Node, and start the server with it:"),
    h("pre", {}, SUPPLY_THE_SDK),
    h("p", {}, "Until then, you can play on ", h("a", { href: SERVER.href, target: "_blank" }, "the server's page"), "."),
  );
} else if (!OBR.isAvailable) {
  tell(
    "This page belongs inside Owlbear Rodeo",
    h("p", {}, "Add a custom extension there with this link, and turn it on for your room:"),
    h("pre", {}, new URL("owlbear/manifest.json", SERVER).href),
  );
} else {
  const obr = OBR;
  tell("Waiting for Owlbear Rodeo…");
  obr.onReady(() =>
    run(obr).catch((error) =>
      tell("Owlbear Rodeo did not answer", h("p.muted", {}, reason(error)), button("Try again", () => location.reload())),
    ),
  );
}
