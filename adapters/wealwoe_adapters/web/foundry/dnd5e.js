// With dnd5e 4.1 or later, an actor's checks, saves and attacks are thrown at the table instead.

import { request } from "../static/http.js";
import { hindrance, isPrivate, send } from "./playing.js";
import { shownClient } from "./window.js";
import { notify } from "./world.js";

/** @import { Command, SystemView } from "../static/types.js" */
/**
 * What is read of dnd5e's own objects.
 * @typedef {object} Options
 * @property {number} [advantageMode] 1, 0 or −1
 * @property {number | null} [target] the DC, or the AC of the one token that is targeted
 * @property {number} [criticalSuccess]
 * @property {number} [minimum]
 * @property {number} [maximum]
 * @property {boolean} [reliableTalent]
 * @property {boolean} [elvenAccuracy]
 * @property {boolean} [halflingLucky]
 * @property {string} [ammunition]
 * @property {string} [attackMode]
 * @property {string} [rollMode]
 * @typedef {{ terms: foundry.dice.terms.RollTerm[], options: Options }} D20Roll
 * @typedef {{ name?: string, hasPlayerOwner?: boolean }} Roller
 * @typedef {{ hookNames: string[], evaluate?: boolean, event?: Event, subject?: Roller & { actor?: Roller } }} Process
 * @typedef {{ flavor?: string, speaker?: { alias?: string }, flags?: { dnd5e?: { requestResult?: object } } }} Card
 * @typedef {{ create?: boolean, rollMode?: string, data?: Card }} Posting
 */

// dnd5e writes the results of these to the sheet or the tracker, which it cannot do for a cancelled roll.
const LEFT_TO_FOUNDRY = ["deathsave", "concentration", "initiativedialog"];
const SHEETS_FIELDS = ["kind", "modifier", "bonus", "dc"];

/** @type {SystemView[]} */
let systems = [];

/** Beforehand, since a hook cannot wait to learn whether the table would take its roll. @param {URL} server */
export async function learnSystems(server) {
  ({ systems } = await (await request(new URL("systems", server), {})).json());
}

export function registerDnd5e() {
  if (game.system.id !== "dnd5e") return;
  game.settings.register("wealwoe", "sheets", {
    name: "Throw my checks, saves and attacks at the table",
    hint: "While you have a seat. Death saves, concentration, initiative and damage stay in Foundry.",
    scope: "client",
    config: true,
    type: Boolean,
    default: true,
  });
  // This comes after dnd5e's dialog, so what was chosen there counts.
  Hooks.on("dnd5e.postD20TestRollConfiguration", divert);
}

/**
 * A hook cannot wait, so Foundry's roll is cancelled and ours goes on alone.
 * @param {D20Roll[]} rolls none if the dialog was dismissed
 * @param {Process} process
 * @param {unknown} _dialog
 * @param {Posting} posting
 */
function divert(rolls, process, _dialog, posting) {
  const client = shownClient();
  const names = process.hookNames.map((name) => name.toLowerCase());
  // A caller that wants no message wants the result, as modules that automate a fight do. So does a group check's card.
  const awaited =
    process.evaluate === false ||
    posting.create === false ||
    posting.data?.flags?.dnd5e?.requestResult ||
    LEFT_TO_FOUNDRY.some((name) => names.includes(name));
  if (!client?.seat || !rolls.length || awaited || !game.settings.get("wealwoe", "sheets")) return true;
  const isGm = client.role === "gm";
  const actor = process.subject?.actor ?? process.subject;
  const hidden = isPrivate(posting.rollMode ?? rolls[0]?.options.rollMode);
  const uses = systems.find(({ id }) => id === client.state?.system)?.uses ?? [];
  const staying =
    hindrance(client) ||
    (!SHEETS_FIELDS.every((field) => uses.includes(field)) && "the table's rules have no such roll") ||
    (hidden && !isGm && "only the GM can hide a roll at the table") ||
    (isGm && actor?.hasPlayerOwner && "at the table the GM rolls only for the foes");
  if (staying) {
    notify(`This is rolled by Foundry, since ${staying}.`, "warn");
    return true;
  }
  const kind = names.includes("attack") ? "attack" : names.includes("savingthrow") ? "save" : "check";
  const who = posting.data?.speaker?.alias ?? actor?.name;
  // The table hides only a roll's dice, where Foundry also hides who rolled and for what.
  const common = { do: "roll", kind, ...(hidden ? { hidden } : { as: who, label: posting.data?.flavor }) };
  const dcField = !hidden && showsTarget(kind, process.event) ? "dc" : isGm ? "hidden_dc" : undefined;
  throwAll(rolls, common, dcField, uses).catch((error) => notify(`Nothing was rolled. ${error.message}`, "error"));
  return false;
}

/**
 * @param {D20Roll[]} rolls
 * @param {object} common
 * @param {"dc" | "hidden_dc" | undefined} dcField
 * @param {readonly string[]} uses the fields of the table's system
 */
async function throwAll(rolls, common, dcField, uses) {
  for (const { terms, options } of rolls) {
    const { fields, lost } = features(options, uses);
    const dc = dcField && typeof options.target === "number" && { [dcField]: options.target };
    await send(/** @type {Command} */ ({ ...common, ...added(terms.slice(1)), ...dc, ...fields })).catch((error) => {
      const circumstance = (fields.favorable || fields.unfavorable) && /favorable/.test(error.message);
      throw circumstance ? new Error(`${error.message} Or the GM can turn on the table's option player_circumstances.`) : error;
    });
    if (lost.length) notify(`The table's rules have no place for ${lost.join(" or ")}, so the roll went without.`, "warn");
    if (options.ammunition || options.attackMode?.startsWith("thrown")) notify("Mark off what you shot or threw: the sheet has not.");
  }
}

/**
 * Advantage and the like, in the fields that the table's system has for them.
 * @param {Options} options
 * @param {readonly string[]} uses
 */
function features(options, uses) {
  const { advantageMode = 0, minimum = 1, maximum = 20, criticalSuccess = 20 } = options;
  /** @type {[unknown, string, Record<string, number | boolean>][]} */
  const all = [
    [advantageMode > 0, "advantage", { advantage: 1, favorable: true }],
    [advantageMode < 0, "disadvantage", { disadvantage: 1, unfavorable: true }],
    [options.halflingLucky, "a halfling's luck", { halfling: true }],
    [options.elvenAccuracy && advantageMode > 0, "Elven Accuracy", {}],
    [options.reliableTalent || minimum > 1 || (maximum ?? 20) < 20, "a limit on the d20", {}],
    [(criticalSuccess ?? 20) < 20, "a wider critical range", {}],
  ];
  /** @type {Record<string, number | boolean>} */
  const fields = {};
  const lost = [];
  for (const [, name, ways] of all.filter(([has]) => has)) {
    const way = Object.entries(ways).find(([field]) => uses.includes(field));
    if (way) fields[way[0]] = way[1];
    else lost.push(name);
  }
  return { fields, lost };
}

/**
 * What follows the d20: its numbers as one modifier, and its dice, such as Bless, as the bonus.
 * @param {foundry.dice.terms.RollTerm[]} terms
 */
function added(terms) {
  /** @type {{ minus: boolean, text: string, fixed: boolean }[]} */
  const parts = [];
  for (const term of terms) {
    const text = term.expression.replace(/\[[^\]]*\]/g, "").trim();
    const isSign = text === "+" || text === "-";
    let part = parts.at(-1);
    // A sign starts a new part, unless it follows another operator.
    if (!part || (isSign && /[^*/%+-]$/.test(part.text))) parts.push((part = { minus: false, text: "", fixed: true }));
    if (isSign && !part.text) part.minus = part.minus !== (text === "-");
    else part.text += text;
    part.fixed &&= term.isDeterministic;
  }
  const written = (/** @type {boolean} */ fixed) =>
    parts
      .filter((part) => part.text && part.fixed === fixed)
      .map(({ minus, text }) => `${minus ? "-" : "+"} ${text}`)
      .join(" ");
  const bonus = written(false).replace(/^\+ /, "");
  return { modifier: Math.floor(Roll.safeEval(`0 ${written(true)}`)), ...(bonus && { bonus }) };
}

/**
 * Whether dnd5e would show players this AC or DC. The table's log is public, so otherwise it must not.
 * @param {string} kind
 * @param {Event} [event] the click, which may be on the chat card that asked for the roll
 */
function showsTarget(kind, event) {
  if (kind === "attack") return game.settings.get("dnd5e", "attackRollVisibility") === "all";
  const card = event?.target instanceof Element ? event.target.closest("[data-message-id]") : null;
  const asker = game.messages.get(card?.getAttribute("data-message-id") ?? "")?.author ?? game.user;
  const shown = game.settings.get("dnd5e", "challengeVisibility");
  return shown === "all" || (shown === "player" && !asker.isGM);
}
