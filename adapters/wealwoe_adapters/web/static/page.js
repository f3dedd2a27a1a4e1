// The page at /: a seat's table if the address names one, and otherwise the lobby.

import { Lobby } from "./lobby.js";
import { isRemembered, remember, remembered, seatHash } from "./seats.js";
import { h, patch } from "./table/dom.js";
import { awaited } from "./table/status.js";
import "./wealwoe-table.js";

/** @import { WealwoeTable } from "./wealwoe-table.js" */

const LOST =
  "This address holds no seat. It is another browser's, or this one's storage was wiped, as Safari does after a week away. " +
  "Paste your link under “Join a table”, or ask the GM for a new one. A GM gets one from whoever runs the server, with “wealwoe serve --gm-link”.";
const UNKEPT = "⚠ This browser cannot remember your seat. Bookmark this page's address, and show it to nobody: it is your link.";

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const lobby = new Lobby(new URL("..", import.meta.url), draw);
/** @type {{ table: string, token: string, kept?: boolean } | undefined} */
let sitting;

function follow() {
  const { table, token, seat, key } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (key) {
    lobby.opening.takeKey(key);
    history.replaceState(null, "", location.pathname + location.search);
  }
  const known = token || remembered().find((kept) => kept.table === table && kept.seat === seat)?.token;
  sitting = table && known ? { table, token: known } : undefined;
  lobby.trouble = table && !known ? LOST : "";
  document.title = "wealwoe";
  draw();
}

function draw() {
  if (!sitting) return patch(main, [lobby.sketch()]);
  const { table, token } = sitting;
  patch(main, [
    h("h1.unseen", {}, "wealwoe"),
    sitting.kept === false && h("p.banner", { role: "status" }, UNKEPT),
    h("wealwoe-table", { table, token }),
    h("p.leave.muted", {}, h("a", { href: "#" }, "All your tables")),
  ]);
}

main.addEventListener("wealwoe-change", ({ target }) => {
  const client = /** @type {WealwoeTable} */ (target).client;
  if (!client?.state || !sitting) return;
  const seat = client.seat ?? "";
  document.title = `${awaited(client.state).has(seat) ? "● Your move · " : ""}${seat || "Watching"} · wealwoe`;
  const { table, token, kept: before } = sitting;
  if (before && isRemembered({ table, seat })) return;
  const company = client.state.seats.map((other) => other.seat).filter((name) => name !== seat);
  const { rules } = client.state;
  sitting.kept = remember({ table, seat, token, rules, company, when: Date.now() });
  if (sitting.kept === before) return;
  // The token leaves the address, where a shared screen or a copied address would give the seat away.
  history.replaceState(null, "", sitting.kept ? seatHash({ table, seat }) : client.link);
  draw();
});
addEventListener("hashchange", follow);
follow();
