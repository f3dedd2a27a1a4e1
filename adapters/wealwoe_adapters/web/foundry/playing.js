// Playing this user's seat from outside the window. Each function throws the reason if it cannot.

import { Draft } from "../static/table/draft.js";
import { shownClient } from "./window.js";

/** @import { Command, Question, Refusal } from "../static/types.js" */

/**
 * Why nothing should be sent, if so. A move that waited for a connection would land when nobody
 * expects it, and one at another table would never reach the chat.
 * @param {import("../static/client.js").TableClient} client
 */
export function hindrance({ table, status }) {
  if (table !== game.settings.get("wealwoe", "table")) return "the world is now tied to another table (type /ww)";
  return status === "live" ? "" : "the table is not connected";
}

function liveClient() {
  const client = shownClient();
  if (!client) throw new Error("You have no seat at the table yet. Type /ww to take one.");
  if (hindrance(client)) throw new Error(`Nothing was sent, since ${hindrance(client)}. ${client.trouble}`.trim());
  return client;
}

/**
 * @template {{ ok: true }} Reply
 * @param {Reply | Refusal} reply
 */
function accepted(reply) {
  if (!reply.ok) throw new Error(reply.error.message);
  return reply;
}

/** @param {Command} command */
export async function send(command) {
  return accepted(await liveClient().send(command));
}

/**
 * @param {Question} question
 * @returns {Promise<any>}
 */
export async function ask(question) {
  return accepted(await liveClient().ask(question));
}

/** Whether a roll mode of Foundry's keeps a roll from some users. @param {unknown} mode */
export function isPrivate(mode = game.settings.get("core", "rollMode")) {
  return mode !== CONST.DICE_ROLL_MODES.PUBLIC;
}

/**
 * A typed line. Its commands are sent as any others are, so they are signed and witnessed.
 * @param {string} line
 * @returns {Promise<{ lines: string[], events: import("../static/types.js").Event[] }>} a question's answer, or what happened
 */
export async function say(line) {
  const { commands } = await ask({ ask: "line", line });
  if (!commands.length) return { lines: (await ask(/** @type {any} */ ({ say: line }))).lines, events: [] };
  const draft = new Draft(() => {});
  draft.set("hidden", isPrivate());
  const events = [];
  for (const typed of commands) {
    const command = draft.conceal(typed);
    if (command.hidden && !typed.hidden && liveClient().role !== "gm") {
      throw new Error("The chat's roll mode is private, and only the GM can hide a roll at the table. Make it public first.");
    }
    events.push(...(await send(/** @type {Command} */ (command))).events);
  }
  return { lines: [], events };
}
