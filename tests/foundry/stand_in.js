// As much of Foundry's page as the module touches, written from its published types, with a little
// of dnd5e and Dice So Nice. `seen` holds what a user would have noticed.

const asked = new URLSearchParams(location.search);
const version = Number(asked.get("version"));
const seen = (window.seen = { notifications: [], animated: [], shortcuts: [], said: [] });

const hooks = {};
window.Hooks = {
  on: (name, run) => (hooks[name] ??= []).push(run),
  once: (name, run) => Hooks.on(name, run),
  call: (name, ...given) => (hooks[name] ?? []).every((run) => run(...given) !== false),
  callAll: (name, ...given) => (hooks[name] ?? []).map((run) => run(...given)),
};

const socket = new WebSocket(`ws://${location.host}/socket?user=${asked.get("user")}`);
const waiting = new Map();
const listeners = {};
const registered = {};
let world;

/** The server does it and tells every page, and this resolves once this page has been told. */
function request(message) {
  const ref = crypto.randomUUID();
  socket.send(JSON.stringify({ ...message, ref }));
  return new Promise((resolve) => waiting.set(ref, resolve));
}

class Collection extends Map {
  filter(test) {
    return [...this.values()].filter(test);
  }
}

window.ChatMessage = class {
  static create(data, { keepId, rollMode = game.settings.get("core", "rollMode") } = {}) {
    const usual = { author: game.user.id, sound: CONFIG.sounds.dice, whisper: rollMode === "publicroll" ? [] : [game.user.id] };
    return request({ op: "create", data: { ...usual, ...data, _id: keepId ? data._id : foundry.utils.randomID() } });
  }
  constructor(data) {
    if (!/^[a-zA-Z0-9]{16}$/.test(data._id)) throw new Error("An id has 16 letters and digits.");
    Object.assign(this, data, { id: data._id, author: game.users.get(data.author) });
  }
  getFlag(scope, key) {
    return this.flags?.[scope]?.[key];
  }
  update(data) {
    return request({ op: "update", id: this.id, data });
  }
  delete() {
    return request({ op: "delete", id: this.id });
  }
};

function show(data) {
  game.messages.set(data._id, new ChatMessage(data));
  const item = document.getElementById(`m${data._id}`) ?? log.appendChild(Object.assign(document.createElement("li"), { id: `m${data._id}` }));
  item.dataset.messageId = data._id;
  item.innerHTML = `<b>${data.speaker.alias}</b> ${data.flavor} = ${data.content}`;
}

const told = {
  setting({ key, value }) {
    world.settings[key] = value;
    registered[key]?.onChange?.(value);
  },
  create({ data }) {
    show(data);
    const plan = { willTrigger3DRoll: true };
    Hooks.callAll(version < 13 ? "diceSoNiceMessageProcessed" : "diceSoNiceMessagePreProcess", data._id, plan);
    const dice = (data.rolls ?? []).flatMap((roll) => JSON.parse(roll).terms.filter((term) => term.class === "Die"));
    if (plan.willTrigger3DRoll) seen.animated.push(dice.flatMap(({ faces, results }) => results.map(({ result }) => [faces, result])));
  },
  update: ({ data }) => show(data),
  delete({ id }) {
    game.messages.delete(id);
    document.getElementById(`m${id}`)?.remove();
  },
  emit: ({ channel, data, user }) => listeners[channel]?.(data, user),
  presence({ user, active }) {
    game.users.get(user).active = active;
    Hooks.callAll("userConnected", game.users.get(user), active);
  },
  async world(given) {
    world = given;
    for (const [id, role] of Object.entries(world.roles)) {
      const isGM = role !== "PLAYER";
      const facts = { id, name: id, isGM, active: world.active.includes(id), isSelf: id === asked.get("user") };
      game.users.set(id, { ...facts, hasRole: (least) => least === role, can: () => isGM });
    }
    game.user = game.users.get(asked.get("user"));
    Object.values(world.messages).forEach(show);
    game.modules.set(world.module.id, { ...world.module });
    for (const path of world.module.esmodules) await import(`/modules/${world.module.id}/${path}`);
    Hooks.callAll("init");
    game.ready = true;
    await Promise.all(Hooks.callAll("ready"));
    drawControls();
    chat.disabled = false;
  },
};
let inTurn = Promise.resolve();
socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  inTurn = inTurn.then(() => told[message.op](message)).then(() => waiting.get(message.ref)?.());
};

const local = (window.local = { "core.rollMode": "publicroll", "dnd5e.attackRollVisibility": "none", "dnd5e.challengeVisibility": "player" });
window.game = {
  system: { id: "dnd5e" },
  world: { id: "stand-in" },
  users: new Collection(),
  messages: new Collection(),
  modules: new Collection(),
  socket: {
    on: (channel, hear) => (listeners[channel] = hear),
    emit: (channel, data) => world.module.socket && socket.send(JSON.stringify({ op: "emit", channel, data })),
  },
  settings: {
    register: (scope, key, how) => (registered[`${scope}.${key}`] = how),
    get: (scope, key) => local[`${scope}.${key}`] ?? world.settings[`${scope}.${key}`] ?? registered[`${scope}.${key}`].default,
    async set(scope, key, value) {
      if (registered[`${scope}.${key}`].scope === "client") return (local[`${scope}.${key}`] = value);
      if (!game.user.isGM) throw new Error("This user may not change a world's settings.");
      await request({ op: "setting", key: `${scope}.${key}`, value });
    },
  },
};

const notification = (text) => seen.notifications.push(Object.assign(document.createElement("p"), { innerHTML: text }).textContent);
window.ui = { notifications: { info: notification, warn: notification, error: notification } };
window.CONST = { DICE_ROLL_MODES: { PUBLIC: "publicroll" } };
window.CONFIG = { sounds: { dice: "sounds/dice.wav" } };
window.Roll = { safeEval: (text) => Function(`const { floor, max } = Math; return ${text}`)() };

const pause = () => new Promise((resolve) => setTimeout(resolve));
class ApplicationV2 {
  async render({ force }) {
    const first = !this.element;
    if (first && !force) return;
    if (first) {
      const { id, position, window } = this.constructor.DEFAULT_OPTIONS;
      this.element = Object.assign(document.createElement("div"), { id, className: "application" });
      this.element.style.cssText = `width: ${position.width}px; height: ${position.height}px`;
      this.element.innerHTML = `<header>${window.title} <button>Close Window</button></header><section class="window-content"></section>`;
      this.element.querySelector("button").onclick = () => this.close();
    }
    this._replaceHTML(await this._renderHTML(), this.element.lastChild);
    await pause();
    if (first) document.body.append(this.element);
    await this._onRender();
  }
  async close() {
    await this._preClose();
    this.element.remove();
    this.element = undefined;
  }
  bringToFront() {}
}
const randomID = () => crypto.randomUUID().replaceAll("-", "").slice(0, 16);
window.foundry = { applications: { api: { ApplicationV2 } }, utils: { randomID } };

function drawControls() {
  const controls = version < 13 ? [{ name: "token", tools: [] }] : { tokens: { name: "tokens", tools: {} } };
  Hooks.callAll("getSceneControlButtons", controls);
  for (const tool of Object.values(Object.values(controls)[0].tools)) {
    const onclick = version < 13 ? tool.onClick : tool.onChange;
    document.body.prepend(Object.assign(document.createElement("button"), { textContent: tool.title, onclick }));
  }
}

chat.onkeydown = ({ key }) => {
  if (key !== "Enter") return;
  if (Hooks.call("chatMessage", {}, chat.value, {})) seen.said.push(chat.value);
  chat.value = "";
};

// Version 12 spares only the fields that it can see, and so none inside a shadow.
addEventListener("keydown", (event) => {
  if (document.activeElement.matches("input, textarea, select")) return;
  seen.shortcuts.push(event.key);
  event.preventDefault();
});

/** A d20 test of dnd5e's, after its dialog. It gives whether Foundry goes on to roll it. */
window.d20Test = ({ names, adds = "", options = {}, actor = { name: "Mira" }, process = {}, posting = {} }) => {
  const term = (expression) => ({ expression, isDeterministic: !/\dd\d/.test(expression) });
  const rolls = [{ terms: `1d20 ${adds}`.trim().split(" ").map(term), options }];
  const subject = names.includes("attack") ? { name: "Attack", actor } : actor;
  const config = { hookNames: [...names, "d20Test", ""], subject, ...process };
  const message = { create: true, data: { flavor: "A test", speaker: { alias: actor.name } }, ...posting };
  const hook = (name) => `dnd5e.post${name.charAt(0).toUpperCase()}${name.slice(1)}RollConfiguration`;
  return config.hookNames.every((name) => Hooks.call(hook(name), rolls, config, {}, message));
};
