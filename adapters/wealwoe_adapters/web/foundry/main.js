// The module's way in: Foundry's hooks, the chat command and the API for macros.

import { Usher } from "../static/admission.js";
import { h } from "../static/table/dom.js";
import { button, read, submit, text } from "../static/table/forms.js";
import { GmSide } from "../static/tabletop/gm.js";
import { PlayerSide } from "../static/tabletop/player.js";
import { panel } from "../static/tabletop/side.js";
import { Visit } from "../static/tabletop/visit.js";
import "../static/wealwoe-table.js";
import { learnSystems, registerDnd5e } from "./dnd5e.js";
import { ask, say, send } from "./playing.js";
import { Poster, spareLateRolls } from "./poster.js";
import { installedFrom, reach } from "./reaching.js";
import { draw, open, shownClient, stow, theme, view } from "./window.js";
import { notify, personOf, registerSettings, World } from "./world.js";

const COMMAND = /^\/(?:ww|wealwoe)(?:\s+([^]*))?$/i;
const TRY_AGAIN_MS = 10_000;

/** @type {Visit | undefined} */
let visit;
/** Why the server cannot be reached. */
let trouble = "";
/** To the last typed question. It is shown here alone, since any user can read a whisper. @type {string[]} */
let answer = [];

Hooks.once("init", () => {
  registerSettings(() => void (visit ? visit.changed() : game.ready && find()));
  registerDnd5e();
  spareLateRolls();
  const api = { open, say, send, ask };
  Object.assign(game.modules.get("wealwoe") ?? {}, { api });
});

Hooks.once("ready", async () => {
  stow();
  await find();
  setInterval(() => trouble && game.settings.get("wealwoe", "server") && find(), TRY_AGAIN_MS);
  if (trouble) notify(trouble, "warn");
  else if (!visit?.pocket.seat && (visit?.room.table || game.user.isGM)) notify("Type /ww in the chat to open the dice table.");
});

Hooks.on("chatMessage", (/** @type {unknown} */ _log, /** @type {string} */ typed) => {
  const [command, line] = COMMAND.exec(typed.trim()) ?? [];
  if (!command) return true;
  (line ? obey(line) : open()).catch((error) => notify(error.message, "error"));
  return false;
});

Hooks.on("getSceneControlButtons", (/** @type {any} */ controls) => {
  const tool = { name: "wealwoe", title: "The dice table", icon: "fa-solid fa-dice-d10", button: true, visible: true };
  // Version 12 has lists, and 13 has records.
  if (Array.isArray(controls)) controls.find(({ name }) => name === "token")?.tools.push({ ...tool, onClick: open });
  else if (controls.tokens) controls.tokens.tools.wealwoe = { ...tool, order: 100, onChange: open };
});

/** @param {string} line */
async function obey(line) {
  const { lines, events } = await say(line);
  showAnswer(lines);
  // A roll shows in the chat, or opens the window if it waits on this user.
  if (!events.some(({ type }) => type === "roll-called" || type === "roll-settled")) await open();
}

/** @param {string[]} lines */
function showAnswer(lines) {
  answer = lines;
  visit?.changed();
}

/** Until the world's server answers, the window says why it does not. */
async function find() {
  const address = game.settings.get("wealwoe", "server");
  try {
    const server = address && (await reach(address));
    if (server) await learnSystems(server);
    trouble = "";
    if (server && !visit) visit = join(server);
  } catch (error) {
    trouble = /** @type {Error} */ (error).message;
  }
  if (!visit) drawSetup();
}

/** @param {string} [refusal] of the address that was just typed */
function drawSetup(refusal = trouble) {
  const onsubmit = async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    try {
      const server = await reach(read(/** @type {HTMLFormElement} */ (event.target)).address ?? "");
      await game.settings.set("wealwoe", "server", server.href);
      await find();
    } catch (error) {
      drawSetup(/** @type {Error} */ (error).message);
    }
  };
  const value = game.settings.get("wealwoe", "server") || installedFrom();
  const form = [
    h("p", {}, "The table is kept by wealwoe serve. Every player's browser must reach it, so localhost will do only on its own machine."),
    h("form.fields", { onsubmit }, text("The server's address", "address", { required: true, value }), submit("Connect", { class: "primary" })),
  ];
  draw(
    h(
      "div.around.stack",
      {},
      refusal && h("p.panel.bad", { role: "alert" }, `⚠ ${refusal}`),
      personOf(game.user).isGm ? panel("Find the server", form) : !refusal && panel("No table yet", h("p", {}, "The GM has not named a server.")),
    ),
  );
}

/** @param {URL} server */
function join(server) {
  const poster = new Poster(shownClient);
  /** @type {GmSide | PlayerSide | undefined} */
  let side;
  let told = "";
  const joined = new Visit(new World(server, open, () => poster.claim()), () => {
    const { half } = joined;
    if (side?.half !== half) side = half instanceof Usher ? new GmSide(joined, half, shownClient) : new PlayerSide(joined, half, shownClient);
    draw(
      side.sketch({ server: server.href, theme: theme() }),
      answer.length > 0 &&
        h(
          "section.panel.stack.answer",
          { "aria-label": "Answer", "aria-live": "polite" },
          h("pre", { tabindex: 0 }, answer.join("\n")),
          h("div.row", {}, button("Close", () => showAnswer([]))),
        ),
    );
    if (side.trouble && side.trouble !== told) view.scrollTo(0, 0);
    told = side.trouble;
    void poster.look();
    return shownClient();
  });
  joined.onrequest = notify;
  joined.ontrouble = (error) => side?.fail(error);
  view.addEventListener("wealwoe-change", joined.changed);
  view.addEventListener("wealwoe-record", (event) => {
    const { record, lines, old } = /** @type {CustomEvent} */ (event).detail;
    if (!old) Hooks.callAll("wealwoe.record", record, lines);
  });
  view.addEventListener("wealwoe-alarm", (event) => {
    const { seq, message } = /** @type {CustomEvent} */ (event).detail;
    notify(`Dice table, record ${seq}: ${message}`, "error");
  });
  return joined;
}
