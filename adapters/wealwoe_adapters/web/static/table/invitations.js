// The GM's links for others: making them, and revoking them.

import { linkTo } from "../http.js";
import { isLocal } from "../link.js";
import { h } from "./dom.js";
import { button, form, question, submit, text } from "./forms.js";
import { address, linkRow } from "./links.js";
import { dated, plain, spelling, twinOf } from "./words.js";

/** @import { Viewer } from "./viewer.js" */
/** @typedef {{ id: string, seat: string | null, token?: string, made?: number | null, own?: boolean,
 *   seated?: boolean }} Token */

/** @param {Viewer} viewer */
export function invitations(viewer) {
  const { client, state } = viewer;
  /** The server keeps only hashes, so a link can be shown only by the page that made it. @type {Token[]} */
  const made = (viewer.view.made ??= []);
  // A link dies with its seat. A new one may be known here just before its seat is.
  for (const token of [...made]) {
    if (state.seats.some(({ seat }) => seat === token.seat)) token.seated = true;
    else if (token.seated) made.splice(made.indexOf(token), 1);
  }
  const make = (/** @type {string | undefined} */ seat) =>
    viewer.attempt("invite", async () => {
      made.unshift(await (await client.fetch("tokens", { method: "POST", body: { seat } })).json());
      viewer.show("doubt", null);
      await list(viewer);
      return true;
    });
  const invite = (/** @type {{ seat?: string }} */ { seat = "" }) => {
    if (!plain(seat)) return viewer.tell("Give the player's name.", true);
    const seats = state.seats.map((taken) => taken.seat);
    seat = spelling(seat, seats);
    const twin = twinOf(seat, seats);
    if (twin === undefined || (twin === seat && seat !== state.gm)) return make(seat);
    viewer.show("doubt", { seat, twin });
    return true;
  };
  const links = made.map(({ id, seat, token = "" }) => {
    const others = (viewer.view.tokens ?? []).some((/** @type {Token} */ old) => old.seat === seat && old.id !== id);
    return h(
      "div",
      { key: id },
      linkRow(viewer, `Link for ${seat ?? "spectators"}`, linkTo(address(viewer), client.table, token)),
      others && h("p.muted", {}, `This is link ${short(id)}. The others for ${seat ?? "spectators"} work until you revoke them.`),
    );
  });
  const local = isLocal(address(viewer));
  return [
    form(
      viewer,
      "Invite",
      invite,
      text("Player's name", "seat", { required: true, maxlength: 100, "data-once": true }),
      h(
        "div.row",
        {},
        submit("Make a link", { class: "primary" }),
        button("Link for spectators", () => make(undefined)),
      ),
    ),
    viewer.view.doubt && doubt(viewer, viewer.view.doubt, make),
    links,
    links.length > 0 &&
      h("p.muted", {}, "Give each player their own link. It is shown only until this page closes."),
    links.length > 0 && local && h("p.muted", {}, "⚠ These links name this machine, so they open only here."),
  ];
}

/**
 * @param {Viewer} viewer
 * @param {{ seat: string, twin: string }} names the one typed, and the seat that it looks like
 * @param {(seat: string) => unknown} make
 */
function doubt(viewer, { seat, twin }, make) {
  const cancel = button("Cancel", () => viewer.show("doubt", null));
  if (twin === viewer.state.gm) {
    return question(
      `“${twin}” is your own seat. A link for it sees every secret and has all of the GM's powers. Give a player another name.`,
      cancel,
      button("Make a second GM's link", () => make(twin)),
    );
  }
  return question(
    `“${twin}” already has a seat. Is “${seat}” the same player?`,
    button(`Another link for ${twin}`, () => make(twin)),
    button(`A new seat for ${seat}`, () => make(seat)),
    cancel,
  );
}

/** @param {Viewer} viewer */
export function linksInUse(viewer) {
  /** @type {Token[]} */
  const tokens = viewer.view.tokens ?? [];
  const revoke = (/** @type {Token} */ { id, own }) =>
    viewer.attempt(`revoke ${id}`, async () => {
      await viewer.client.fetch(`tokens/${encodeURIComponent(id)}`, { method: "DELETE" });
      viewer.view.made = viewer.view.made.filter((/** @type {Token} */ token) => token.id !== id);
      if (!own) await list(viewer);
    });
  const rows = tokens.map((token) => {
    const { id, seat, made, own } = token;
    const fellows = tokens.filter((other) => other.seat === seat);
    const age = fellows.length > 1 && (token === fellows[0] ? "oldest" : token === fellows.at(-1) && "newest");
    const when = made && dated(made);
    const whose = `link ${short(id)} of ${seat ?? "spectators"}`;
    const loser = own ? "This page uses it, and will lose the table." : "Whoever uses it is cut off at once.";
    return h(
      "li.stack",
      { key: id },
      h(
        "div.line",
        {},
        h(
          "div",
          {},
          h("bdi", {}, seat ?? "Spectators"),
          h("p.muted", {}, [`Link ${short(id)}`, age, when, own && "in use here"].filter(Boolean).join(" · ")),
        ),
        button("Revoke", () => viewer.show("revoking", id), { class: "quiet", "aria-label": `Revoke ${whose}` }),
      ),
      viewer.view.revoking === id &&
        question(
          `Revoke ${whose}? ${loser}`,
          button("Keep it", () => viewer.show("revoking", null)),
          button("Yes, revoke it", () => revoke(token)),
        ),
    );
  });
  const ontoggle = (/** @type {Event} */ { target }) =>
    /** @type {HTMLDetailsElement} */ (target).open && viewer.attempt("tokens", () => list(viewer));
  return h("details", { ontoggle }, h("summary", {}, "Links in use"), h("ul.stack", { tabindex: -1 }, rows));
}

/** @param {Viewer} viewer */
async function list(viewer) {
  viewer.show("tokens", (await (await viewer.client.fetch("tokens")).json()).tokens);
}

/** @param {string} id */
function short(id) {
  return id.slice(0, 6);
}
