// The few calls of Owlbear's SDK that the extension makes, spoken straight to Owlbear's window, so that
// nobody has to bundle the SDK. A test holds every message to the real one's. `--owlbear-sdk` takes its place.

import { randomHex } from "../notebook.js";

/** @import Real from "@owlbear-rodeo/sdk" */
/**
 * @template {(...given: any[]) => unknown} Listen
 * @typedef {(...given: Parameters<Listen>) => void} ForGood the same, with no way to stop listening
 */
/**
 * @typedef {Pick<typeof Real, "isAvailable" | "onReady"> & {
 *   room: Pick<typeof Real.room, "id" | "getMetadata" | "setMetadata"> & { onMetadataChange: ForGood<typeof Real.room.onMetadataChange> },
 *   party: Pick<typeof Real.party, "getPlayers"> & { onChange: ForGood<typeof Real.party.onChange> },
 *   player: Pick<typeof Real.player, "id" | "getConnectionId" | "getName" | "getRole"> & { onChange: ForGood<typeof Real.player.onChange> },
 *   broadcast: Pick<typeof Real.broadcast, "sendMessage"> & { onMessage: ForGood<typeof Real.broadcast.onMessage> },
 *   notification: Pick<typeof Real.notification, "show">,
 *   action: Pick<typeof Real.action, "setBadgeText">,
 * }} Sdk
 */

const ANSWER_MS = 5000;

const [owlbear = "", roomId = ""] = framedBy();
/** Owlbear's messages, each as an event named by its id. */
const inbox = new EventTarget();
/** @type {{ ref: string, userId: string } | undefined} */
let greeting;

addEventListener("message", ({ origin, data: message }) => {
  if (origin !== owlbear || typeof message?.id !== "string") return;
  if (message.id === "OBR_READY") greeting = message.data;
  inbox.dispatchEvent(new CustomEvent(message.id, { detail: message.data }));
});

/** Owlbear's origin and the room's id, which it puts in the frame's address. */
function framedBy() {
  try {
    const words = atob(new URLSearchParams(location.search).get("obrref")?.replace(/[- ]/g, "+").replace(/_/g, "/") ?? "").split(" ");
    return words.length === 2 ? words : [];
  } catch {
    return [];
  }
}

/**
 * @param {string} id
 * @param {(data: any) => void} use
 * @param {AddEventListenerOptions} [options]
 */
function on(id, use, options) {
  inbox.addEventListener(id, (event) => use(/** @type {CustomEvent} */ (event).detail), options);
}

/**
 * @param {string} id
 * @param {object} data
 * @param {string} [nonce] for a message that wants an answer
 */
function post(id, data, nonce) {
  parent.postMessage({ id, data, ref: greeting?.ref, nonce }, owlbear);
}

/**
 * @param {string} id
 * @returns {Promise<any>}
 */
function call(id, data = {}) {
  const nonce = `_${randomHex(16)}`;
  const ended = new AbortController();
  return new Promise((resolve, reject) => {
    on(`${id}_RESPONSE${nonce}`, resolve, { signal: ended.signal });
    on(`${id}_ERROR${nonce}`, reject, { signal: ended.signal });
    setTimeout(() => reject(new Error("Owlbear Rodeo took too long to answer.")), ANSWER_MS);
    post(id, data, nonce);
  }).finally(() => ended.abort());
}

/**
 * For as long as the frame lives.
 * @param {string} topic
 * @param {string} id of its messages
 * @param {(data: any) => void} use
 */
function subscribe(topic, id, use, data = {}) {
  post(`OBR_${topic}_SUBSCRIBE`, data);
  on(id, use);
}

/** @type {Sdk} */
export default {
  isAvailable: Boolean(owlbear),
  onReady: (run) => (greeting ? run() : on("OBR_READY", () => run(), { once: true })),
  room: {
    id: roomId,
    getMetadata: async () => (await call("OBR_ROOM_GET_METADATA")).metadata,
    setMetadata: async (update) => void (await call("OBR_ROOM_SET_METADATA", { update })),
    onMetadataChange: (use) => subscribe("ROOM_METADATA", "OBR_ROOM_METADATA_EVENT_CHANGE", ({ metadata }) => use(metadata)),
  },
  party: {
    getPlayers: async () => (await call("OBR_PARTY_GET_PLAYERS")).players,
    onChange: (use) => subscribe("PARTY", "OBR_PARTY_EVENT_CHANGE", ({ players }) => use(players)),
  },
  player: {
    get id() {
      return greeting?.userId ?? "";
    },
    getConnectionId: async () => (await call("OBR_PLAYER_GET_CONNECTION_ID")).connectionId,
    getName: async () => (await call("OBR_PLAYER_GET_NAME")).name,
    getRole: async () => (await call("OBR_PLAYER_GET_ROLE")).role,
    onChange: (use) => subscribe("PLAYER", "OBR_PLAYER_EVENT_CHANGE", ({ player }) => use(player)),
  },
  broadcast: {
    sendMessage: async (channel, data, options) => void (await call("OBR_BROADCAST_SEND_MESSAGE", { channel, data, options })),
    onMessage: (channel, use) => subscribe("BROADCAST", `OBR_BROADCAST_MESSAGE_${channel}`, use, { channel }),
  },
  notification: { show: async (message, variant) => (await call("OBR_NOTIFICATION_SHOW", { message, variant })).id },
  action: { setBadgeText: async (badgeText) => void (await call("OBR_ACTION_SET_BADGE_TEXT", { badgeText })) },
};
