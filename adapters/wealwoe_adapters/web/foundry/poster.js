// Keeps Foundry's chat in step with the table: one message for each settled roll. The server makes
// the messages. One GM's page posts them, and the world's settings say which, and how far it has got.

import { sha256Hex } from "../static/verify.js";
import { notify } from "./world.js";

/** @import { TableClient } from "../static/client.js" */
/** @import { FoundryChange, FoundryReply } from "../static/protocol.js" */

/** How long another page may leave a roll unposted. */
const PATIENCE_MS = 4000;
/** After taking over: time for a rival's claim, or the last poster's last message, to arrive. */
const SETTLE_MS = 1000;
const RETRY_MS = 5000;

/** @param {number} ms */
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
/** @param {"table" | "poster" | "posted"} key */
const setting = (key) => game.settings.get("wealwoe", key);

export class Poster {
  #page = `${game.user.id} ${foundry.utils.randomID()}`;
  /** Up to `seq` there is nothing to post, and up to `old` the rolls were made before this page came. */
  #at = { table: "", seq: 0, old: 0 };
  #working = false;
  #failing = false;
  #client;

  /** @param {() => TableClient | undefined} client */
  constructor(client) {
    this.#client = client;
  }

  claim() {
    return game.settings.set("wealwoe", "poster", this.#page);
  }

  /** To be called on any change. */
  async look() {
    if (this.#working || !game.user.isGM || !game.user.can("SETTINGS_MODIFY")) return;
    this.#working = true;
    for (let more = true; more; ) {
      try {
        more = await this.#step();
        this.#failing = false;
      } catch (error) {
        if (!this.#failing) notify(`The table's rolls are not reaching the chat yet. ${/** @type {Error} */ (error).message}`, "warn");
        this.#failing = true;
        await sleep(RETRY_MS);
      }
    }
    this.#working = false;
  }

  get #isPoster() {
    return setting("poster") === this.#page;
  }

  /** @returns {Promise<boolean>} whether there may be more to do */
  async #step() {
    const client = this.#client();
    if (client?.status !== "live" || !client.state || client.table !== setting("table")) return false;
    const { table } = client;
    const arriving = this.#at.table !== table;
    if (arriving) {
      // A poster under this user's name is most likely this page before its reload.
      const old = client.seq;
      if (!this.#isPoster && (!posterUser()?.active || posterUser()?.isSelf)) await this.#takeOver();
      this.#at = { table, seq: 0, old };
    }
    const [postedOf, posted] = setting("posted").split(" ");
    // A table that is newly tied does not pour its past into the chat.
    if (postedOf !== table) return this.#asPoster(() => this.#mark(table, this.#at.old));
    const after = Math.max(this.#at.seq, Number(posted));
    if (after >= client.seq && !arriving) return false;
    /** @type {FoundryReply} */
    const { seq, changes } = await (await client.fetch(`foundry?after=${after}`)).json();
    // A log that was restored from a backup may end before the mark.
    if (changes.length || seq < after) return this.#asPoster(() => this.#post(table, changes, seq));
    this.#at.seq = seq;
    return true;
  }

  /** Another page leaves the work to the poster, unless that makes no headway. @param {() => Promise<unknown>} work */
  async #asPoster(work) {
    const progress = () => `${setting("poster")} ${setting("posted")}`;
    const before = progress();
    if (this.#isPoster) {
      await work();
    } else {
      if (posterUser()?.active) await sleep(PATIENCE_MS);
      if (progress() === before) await this.#takeOver();
    }
    return true;
  }

  async #takeOver() {
    await this.claim();
    await sleep(SETTLE_MS);
  }

  /** @param {string} table @param {FoundryChange[]} changes @param {number} seq */
  async #post(table, changes, seq) {
    for (const change of changes) if (this.#isPoster) await carry(table, change, this.#at.old);
    if (this.#isPoster) await this.#mark(table, seq);
  }

  /** @param {string} table @param {number} seq */
  async #mark(table, seq) {
    await game.settings.set("wealwoe", "posted", `${table} ${seq}`);
    this.#at.seq = seq;
  }
}

function posterUser() {
  return game.users.get(setting("poster").split(" ")[0] ?? "");
}

/**
 * A message's id comes from its roll, so a change that is carried twice posts nothing new.
 * @param {string} table
 * @param {FoundryChange} change
 * @param {number} old
 */
async function carry(table, { roll, message, settled }, old) {
  const _id = sha256Hex(`${table} ${roll}`).slice(0, 16);
  const standing = game.messages.get(_id);
  if (message === null) return standing?.delete();
  // A correction does not bring back a message that the GM has deleted, or has made private.
  const { timestamp, whisper, blind, ...data } = JSON.parse(message);
  // A player can work out the next roll's id, and would own a message that they had made with it.
  const posted = standing?.author?.isGM && standing.getFlag("wealwoe", "settled") === settled;
  if (settled === null || posted) return standing?.update(data);
  await standing?.delete();
  const late = settled <= old;
  Object.assign(data.flags.wealwoe, { settled, late });
  // Unless told otherwise, Foundry rattles the dice, and some versions apply this GM's own roll mode.
  const how = { keepId: true, rollMode: CONST.DICE_ROLL_MODES.PUBLIC };
  return ChatMessage.create({ ...data, _id, ...(late ? { timestamp, sound: null } : { sound: CONFIG.sounds.dice }) }, how);
}

/** Dice So Nice would throw, one after another, all that was rolled while no GM was here. */
export function spareLateRolls() {
  // From its version 6 it wants the first hook.
  for (const hook of /** @type {const} */ (["diceSoNiceMessagePreProcess", "diceSoNiceMessageProcessed"])) {
    Hooks.on(hook, (/** @type {string} */ id, /** @type {{ willTrigger3DRoll: boolean }} */ plan) => {
      if (game.messages.get(id)?.getFlag("wealwoe", "late")) plan.willTrigger3DRoll = false;
    });
  }
}
