// The page that Owlbear keeps loaded, unseen, while the popover is closed or was never opened.
// It tells the GM of requests, and holds the seat's connection, so that the seat still witnesses throws.

import { TableClient } from "../client.js";
import { Visit } from "../tabletop/visit.js";
import { Room, SERVER } from "./room.js";
import OBR from "./sdk.js";

/** @import { Alarm } from "../types.js" */

const TRY_AGAIN_MS = 5000;

async function run() {
  const room = new Room(OBR);
  await room.enter();
  /** @type {{ token: string, client: TableClient } | undefined} */
  let held;
  /** @type {Visit} */
  const visit = new Visit(room, () => {
    const { seat } = visit.pocket;
    if (seat?.token !== held?.token) {
      held?.client.close();
      held = seat && { token: seat.token, client: connect(seat) };
    }
    return held?.client;
  });
  visit.onrequest = (sentence) => room.notify(sentence);

  /** @param {{ table: string, token: string }} seat */
  function connect(seat) {
    const client = new TableClient({ server: SERVER, ...seat });
    client.addEventListener("change", visit.changed);
    // A popover that is opened later may never see the cause.
    client.addEventListener("alarm", (event) => {
      const { seq, message } = /** @type {CustomEvent<Alarm>} */ (event).detail;
      room.notify(`Dice table, record ${seq}: ${message}`, "ERROR");
    });
    return client;
  }
}

/** Nobody is here to press “Try again”. */
function persist() {
  run().catch(() => setTimeout(persist, TRY_AGAIN_MS));
}

OBR.onReady(persist);
