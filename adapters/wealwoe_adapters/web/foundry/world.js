// The Foundry world, as a room in which seats are asked for. Every user can read its settings and
// its socket, so no token passes through either.

import { isHex } from "../static/admission.js";

/** @import { Person, Said } from "../static/admission.js" */

const CHANNEL = "module.wealwoe";

/** @param {() => void} changed */
export function registerSettings(changed) {
  game.settings.register("wealwoe", "server", {
    name: "The server's address",
    hint: "Where every player's browser reaches wealwoe serve.",
    scope: "world",
    config: true,
    type: String,
    default: "",
    requiresReload: true,
    onChange: changed,
  });
  for (const key of /** @type {const} */ (["table", "poster", "posted"])) {
    game.settings.register("wealwoe", key, { scope: "world", config: false, type: String, default: "", onChange: changed });
  }
}

/** Foundry takes a notification for HTML. @param {string} text @param {"info" | "warn" | "error"} level */
export function notify(text, level = "info") {
  ui.notifications?.[level](text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`));
}

/** An assistant asks for a seat, as a player does. @param {User} user @returns {Person} */
export function personOf(user) {
  return { id: `${user.id}`, name: user.name, isGm: user.hasRole("GAMEMASTER") };
}

export class World {
  product = "Foundry";
  anyoneTies = false;
  notify = notify;
  onchange = () => {};
  /** @type {(said: Said, sender: Person) => void} */
  onmessage = () => {};

  #attend;
  #beforeTie;
  #wanted = false;

  /**
   * @param {URL} server
   * @param {() => void} attend brings the table into sight
   * @param {() => Promise<unknown>} beforeTie
   */
  constructor(server, attend, beforeTie) {
    this.server = server;
    this.#attend = attend;
    this.#beforeTie = beforeTie;
    // Foundry's server adds the second argument, so a message cannot lie about its sender.
    game.socket?.on(CHANNEL, (/** @type {Said} */ said, /** @type {string} */ id) => {
      const sender = this.others.find((other) => other.id === id);
      if (sender) this.onmessage(said, sender);
    });
    Hooks.on("userConnected", () => this.onchange());
  }

  get me() {
    return personOf(game.user);
  }

  get others() {
    return game.users.filter((user) => user.active && !user.isSelf).map(personOf);
  }

  get table() {
    const table = game.settings.get("wealwoe", "table");
    return isHex(table, 16) ? table : null;
  }

  /**
   * Foundry's client settings would be shared by all of a browser's worlds and users. An assistant
   * may name another server, which must not be sent this one's tokens.
   */
  get pocketKey() {
    return `wealwoe-foundry ${this.server} ${game.world.id} ${this.me.id} ${this.me.isGm ? "gm" : "player"}`;
  }

  /** @param {string} table */
  async tie(table) {
    await this.#beforeTie();
    await game.settings.set("wealwoe", "table", table);
  }

  /** @param {Said} said */
  say(said) {
    game.socket?.emit(CHANNEL, said);
  }

  /** The window opens when something begins to wait on this user. @param {string} text */
  badge(text) {
    if (text && !this.#wanted) this.#attend();
    this.#wanted = Boolean(text);
  }
}
