// The extension's popover: the live table, and around it whatever it takes to get a seat there.

import { Usher } from "../admission.js";
import { h, patch } from "../table/dom.js";
import { saveWatchers } from "../table/files.js";
import { button } from "../table/forms.js";
import { GmSide } from "../tabletop/gm.js";
import { PlayerSide } from "../tabletop/player.js";
import { panel, reason, serversPage } from "../tabletop/side.js";
import { Visit } from "../tabletop/visit.js";
import "../wealwoe-table.js";
import { OWLBEAR, Room, SERVER } from "./room.js";
import { secondChance, submitByHand } from "./sandbox.js";
// Owlbear greets a frame once, as it loads, so this import must not wait.
import OBR from "./sdk.js";

/** @import { Child } from "../table/dom.js" */
/** @import { WealwoeTable } from "../wealwoe-table.js" */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const client = () => /** @type {WealwoeTable | null} */ (main.querySelector("wealwoe-table"))?.client;

/**
 * @param {string} heading
 * @param {...Child} children
 */
function tell(heading, ...children) {
  patch(main, [h("div.around.stack", {}, panel(heading, ...children))]);
}

async function run() {
  const room = new Room(OBR);
  await room.enter();
  /** @type {GmSide | PlayerSide | undefined} */
  let side;
  /** @type {File | undefined} */
  let lastFile;
  const visit = new Visit(room, () => {
    const { half } = visit;
    if (side?.half !== half) side = half instanceof Usher ? new GmSide(visit, half, client) : new PlayerSide(visit, half, client);
    patch(main, [side.sketch(), lastFile && secondChance(lastFile, (work) => side?.attempt(work), () => saved(undefined))]);
    return client();
  });
  /** @param {File | undefined} file */
  function saved(file) {
    lastFile = file;
    visit.changed();
  }
  visit.ontrouble = (error) => side?.fail(error);
  saveWatchers.add(saved);
  main.addEventListener("wealwoe-change", visit.changed);
  addEventListener("click", submitByHand);
}

if (!OBR.isAvailable) {
  tell(
    "This page belongs inside Owlbear Rodeo",
    h("p", {}, "Add a custom extension there with this link, and turn it on for your room:"),
    h("pre", {}, new URL("owlbear/manifest.json", SERVER).href),
  );
} else if (origin === "null") {
  tell(
    "This frame cannot reach the table",
    h("p", {}, "Its sandbox lacks allow-same-origin. You can play on ", serversPage(SERVER), `, at ${SERVER.href}`),
  );
} else {
  tell("Waiting for Owlbear Rodeo…");
  OBR.onReady(() =>
    run().catch((error) =>
      tell("Owlbear Rodeo did not answer", h("p.muted", {}, reason(error, OWLBEAR)), button("Try again", () => location.reload())),
    ),
  );
}
