// This browser's key at a table, and its signatures on commands. docs/trust.md has the bytes.

import { randomHex } from "./notebook.js";

/** @import { Signature } from "./types.js" */

const ED25519 = { name: "Ed25519" };
const SHELF = "keys";
const STORAGE_MS = 5000;

/**
 * This browser's key pair for a table, made on first use. No script can read its private half.
 * It rejects with the reason, as the end of a sentence.
 * @param {string} table
 * @returns {Promise<CryptoKeyPair>}
 */
export async function keysFor(table) {
  if (!globalThis.crypto?.subtle) throw new Error("a browser signs only on a page that came over HTTPS");
  const made = await crypto.subtle.generateKey(ED25519, false, ["sign"]).catch(() => {
    throw new Error("this browser has no Ed25519");
  });
  // A key that was not kept would look like a stranger's after each reload.
  return keep(table, /** @type {CryptoKeyPair} */ (made)).catch(() => {
    throw new Error("there is no storage here to keep a key in");
  });
}

/**
 * The pair that is kept, or else this one. One transaction, so that two tabs end up with the same.
 * @param {string} table
 * @param {CryptoKeyPair} made
 * @returns {Promise<CryptoKeyPair>}
 */
function keep(table, made) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open("wealwoe", 1);
    setTimeout(reject, STORAGE_MS); // some browsers never answer a frame that is denied storage
    opening.onerror = reject;
    opening.onupgradeneeded = () => opening.result.createObjectStore(SHELF);
    opening.onsuccess = () => {
      const work = opening.result.transaction(SHELF, "readwrite");
      const kept = work.objectStore(SHELF).get(table);
      kept.onsuccess = () => kept.result || work.objectStore(SHELF).put(made, table);
      work.oncomplete = () => resolve(kept.result ?? made);
      work.onabort = reject;
      opening.result.close();
    };
  });
}

/** @param {CryptoKeyPair} keys */
export async function publicKey(keys) {
  return hex(await crypto.subtle.exportKey("raw", keys.publicKey));
}

/**
 * @param {CryptoKeyPair} keys
 * @param {Record<string, unknown>} command with its `by` and its `id`
 * @param {{ table: string, seen: number, head: string }} moment the last record seen, and its hash
 * @param {string} [salt] it keeps a secret in the command from being guessed
 * @returns {Promise<Signature>}
 */
export async function sign(keys, command, { table, seen, head }, salt = randomHex(16)) {
  const { by, id, signature, ...fields } = command;
  const text = JSON.stringify(fields, (_, value) => (isObject(value) ? sorted(value) : value));
  const digest = await crypto.subtle.digest("SHA-256", joined(["ww1/text\0", bytes(salt), text]));
  const names = [command.do, by, id].map((name) => new TextEncoder().encode(String(name)));
  const sized = names.flatMap((name) => [Uint8Array.of(name.length >> 8, name.length), name]);
  const message = joined(["ww1/command\0", bytes(table), bytes(head), new Uint8Array(digest), ...sized]);
  const value = hex(await crypto.subtle.sign(ED25519, keys.privateKey, message));
  return { key: await publicKey(keys), seen, value, text, salt };
}

/** @param {unknown} value */
const isObject = (value) => !!value && typeof value === "object" && !Array.isArray(value);

/** @param {object} value */
const sorted = (value) => Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));

/** @param {(string | Uint8Array)[]} parts */
const joined = (parts) =>
  Uint8Array.from(parts.flatMap((part) => [...(typeof part === "string" ? new TextEncoder().encode(part) : part)]));

/** @param {string} text */
const bytes = (text) => Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));

/** @param {ArrayBuffer} data */
const hex = (data) => Array.from(new Uint8Array(data), (byte) => byte.toString(16).padStart(2, "0")).join("");
