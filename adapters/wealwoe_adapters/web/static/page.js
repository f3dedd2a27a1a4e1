// The page at /: a seat's table if the address names one, and otherwise the lobby.

import { Lobby } from "./lobby.js";
import { remember, remembered, seatHash } from "./seats.js";
import { h, patch } from "./table/dom.js";
import { awaited } from "./table/status.js";
import "./wealwoe-table.js";

/** @import { WealwoeTable } from "./wealwoe-table.js" */

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const lobby = new Lobby(new URL("..", import.meta.url), draw);
/** @type {{ table: string, token: string, kept: boolean } | undefined} */
let sitting;

function follow() {
  const { table, token, seat } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  const known = token || remembered().find((kept) => kept.table === table && kept.seat === seat)?.token;
  sitting = table && known ? { table, token: known, kept: false } : undefined;
  lobby.trouble = table && !known ? "This address holds no seat. Ask the GM for a link of your own." : "";
  document.title = "wealwoe";
  draw();
}

function draw() {
  if (!sitting) return patch(main, [lobby.sketch()]);
  const { table, token } = sitting;
  patch(main, [
    h("wealwoe-table", { table, token }),
    h("p.leave.muted", {}, h("a", { href: "#" }, "All your tables")),
  ]);
}

main.addEventListener("wealwoe-change", ({ target }) => {
  const client = /** @type {WealwoeTable} */ (target).client;
  if (!client?.state || !sitting) return;
  const seat = client.seat ?? "";
  document.title = `${awaited(client.state).has(seat) ? "● Your move · " : ""}${seat || "Watching"} · wealwoe`;
  if (sitting.kept) return;
  sitting.kept = true;
  // The token leaves the address, where a shared screen or a copied address would give the seat away.
  const { table, token } = sitting;
  const company = client.state.seats.map((other) => other.seat).filter((name) => name !== seat);
  const kept = { table, seat, token, rules: client.state.rules, company, when: Date.now() };
  if (remember(kept)) history.replaceState(null, "", seatHash(kept));
});
addEventListener("hashchange", follow);
follow();
