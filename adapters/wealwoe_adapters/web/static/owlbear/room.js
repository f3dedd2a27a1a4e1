// The Owlbear room. Everyone in it can read and write what passes through here, so no token does.

import { isHex } from "../admission.js";

/** @import { Person, Said } from "../admission.js" */
/** @import { Sdk } from "./sdk.js" */
/** @typedef {Person & { connectionId: string }} Present */

export const SERVER = new URL("../..", import.meta.url);
export const OWLBEAR = "Owlbear Rodeo";
const TABLE = "wealwoe/table";
const CHANNEL = "wealwoe/seats";

export class Room {
  server = SERVER;
  product = OWLBEAR;
  anyoneTies = true;
  /** The table that the metadata names. Any player can rewrite it. @type {string | null} */
  table = null;
  /** Everyone else who is here. @type {Present[]} */
  others = [];
  onchange = () => {};
  /** @type {(said: Said, sender: Person) => void} */
  onmessage = () => {};

  #obr;
  #badge = "";

  /** @param {Sdk} obr */
  constructor(obr) {
    this.#obr = obr;
    /** @type {Present} */
    this.me = { id: obr.player.id, name: "", isGm: false, connectionId: "" };
  }

  get pocketKey() {
    return `wealwoe-owlbear ${SERVER.pathname} ${this.#obr.room.id} ${this.me.isGm ? "gm" : "player"}`;
  }

  async enter() {
    const { room, party, player, broadcast } = this.#obr;
    /** @param {Partial<Room>} fields */
    const changed = (fields) => {
      Object.assign(this, fields);
      this.onchange();
    };
    /** @param {Partial<Present>} fields */
    const became = (fields) => changed({ me: { ...this.me, ...fields } });
    /** @param {Record<string, unknown>} metadata */
    const tied = ({ [TABLE]: table }) => changed({ table: isHex(table, 16) ? table : null });
    /** @param {Awaited<ReturnType<typeof party.getPlayers>>} players */
    const met = (players) =>
      changed({ others: players.map(({ id, name, role, connectionId }) => ({ id, name, isGm: role === "GM", connectionId })) });
    room.onMetadataChange(tied);
    party.onChange(met);
    player.onChange(({ role, name }) => became({ isGm: role === "GM", name }));
    broadcast.onMessage(CHANNEL, ({ data, connectionId }) => {
      // Who sent it is Owlbear's word, never the message's own.
      const sender = [this.me, ...this.others].find((one) => one.connectionId === connectionId);
      if (sender) this.onmessage(/** @type {Said} */ (data), sender);
    });
    await Promise.all([
      room.getMetadata().then(tied),
      party.getPlayers().then(met),
      player.getRole().then((role) => became({ isGm: role === "GM" })),
      player.getName().then((name) => became({ name })),
      player.getConnectionId().then((connectionId) => became({ connectionId })),
    ]);
  }

  /** @param {string} table */
  tie(table) {
    return this.#obr.room.setMetadata({ [TABLE]: table });
  }

  /**
   * To this browser's other frame too. One that is lost is made up for: a player asks until answered.
   * @param {Said} said
   */
  say(said) {
    this.#obr.broadcast.sendMessage(CHANNEL, said, { destination: "ALL" }).catch(() => {});
  }

  /**
   * Seen even while the popover is closed.
   * @param {string} text
   * @param {"INFO" | "ERROR"} [kind]
   */
  notify(text, kind = "INFO") {
    this.#obr.notification.show(text, kind).catch(() => {});
  }

  /** @param {string} text on the extension's button */
  badge(text) {
    if (text === this.#badge) return;
    this.#badge = text;
    this.#obr.action.setBadgeText(text || undefined).catch(() => {});
  }
}
