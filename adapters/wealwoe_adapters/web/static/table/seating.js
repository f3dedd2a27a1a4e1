// The Seats panel: one's own seat, and for the GM everyone's links.

import { linkTo } from "../http.js";
import { CHOICES } from "../vocabulary.js";
import { h } from "./dom.js";
import { button, fold, form, select, submit, text } from "./forms.js";

/** @import { Viewer } from "./viewer.js" */
/** @typedef {{ id: string, seat: string | null, token?: string }} Token */

/** @param {Viewer} viewer */
export function seatsPanel(viewer) {
  const mine = viewer.state.seats.find(({ seat }) => seat === viewer.seat);
  const prefer = async (/** @type {Event} */ event) => {
    const field = /** @type {HTMLSelectElement} */ (event.target);
    if (!(await viewer.send({ do: "prefer", wait: field.value }))) field.value = mine?.wait ?? "";
  };
  return [
    viewer.isGm && invitations(viewer),
    mine &&
      h(
        "div.fields",
        {},
        select("Wait for me to add a die", "wait", CHOICES.Wait, { value: mine.wait, onchange: prefer }),
        !viewer.isGm && !mine.away && button("Step away", () => viewer.send({ do: "away" })),
      ),
    fold(
      "Your own link",
      h("p.muted", {}, "Keep it somewhere safe: it is the only way back in. Whoever has it is you."),
      linkRow(viewer, "Your link", viewer.client.link),
    ),
  ];
}

/** @param {Viewer} viewer */
function invitations(viewer) {
  const { client, state } = viewer;
  /** The server keeps only hashes, so a link can be shown only by the page that made it. @type {Token[]} */
  const made = (viewer.view.made ??= []);
  const list = async () => viewer.show("tokens", (await (await client.fetch("tokens")).json()).tokens);
  const invite = (/** @type {{ seat?: string }} */ body) =>
    viewer.attempt("invite", async () => {
      made.unshift(await (await client.fetch("tokens", { method: "POST", body })).json());
      await list();
      return true;
    });
  const revoke = (/** @type {Token} */ { id }) =>
    viewer.attempt(`revoke ${id}`, async () => {
      await client.fetch(`tokens/${encodeURIComponent(id)}`, { method: "DELETE" });
      viewer.show(
        "made",
        made.filter((token) => token.id !== id),
      );
      await list();
    });
  const links = made.map(({ id, seat, token }) =>
    h(
      "div",
      { key: id },
      linkRow(viewer, `Link for ${seat ?? "spectators"}`, linkTo(client.server, client.table, token ?? "")),
    ),
  );
  const tokens = (viewer.view.tokens ?? []).map((/** @type {Token} */ token) =>
    h(
      "li.line",
      { key: token.id },
      h("span", {}, token.seat ?? "Spectators", " ", h("small.muted", {}, token.id.slice(0, 6))),
      button("Revoke", () => revoke(token), {
        class: "quiet",
        "aria-label": `Revoke a link of ${token.seat ?? "spectators"}`,
      }),
    ),
  );
  const presence = state.seats
    .filter(({ side }) => side === "party")
    .map(({ seat, away }) =>
      button(
        `Mark ${seat} ${away ? "back" : "away"}`,
        () => viewer.send({ do: away ? "back" : "away", seat }),
        { key: seat },
      ),
    );
  const local = ["localhost", "127.0.0.1", "[::1]"].includes(client.server.hostname);
  const ontoggle = (/** @type {Event} */ { target }) =>
    /** @type {HTMLDetailsElement} */ (target).open && viewer.attempt("tokens", list);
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
        button("Link for spectators", () => invite({})),
      ),
    ),
    links,
    links.length > 0 &&
      h("p.muted", {}, "Send each player their own link. It is shown only until this page closes."),
    links.length > 0 && local && h("p.muted", {}, "⚠ These links name this machine, so they open only here."),
    presence.length > 0 && fold("Who is away", h("div.row", {}, presence)),
    h("details", { ontoggle }, h("summary", {}, "Links in use"), h("ul.stack", {}, tokens)),
  ];
}

/**
 * @param {Viewer} viewer
 * @param {string} label
 * @param {string} link
 */
function linkRow(viewer, label, link) {
  const copy = async (/** @type {Event} */ { target }) => {
    /** @type {HTMLElement} */ (target).parentElement?.querySelector("input")?.select();
    // A page on plain HTTP, or in a frame, may have no clipboard.
    const copied = await navigator.clipboard?.writeText(link).then(
      () => true,
      () => false,
    );
    viewer.tell(
      copied || document.execCommand("copy") ? "Copied." : "The link is selected: copy it from there.",
    );
  };
  return h(
    "div.fields",
    {},
    text(label, "link", { readonly: true, value: link }),
    h("button", { type: "button", onclick: copy }, "Copy"),
  );
}
