// Runs case.py under Pyodide, off the page's thread.

import { startPython } from "./python.js";

const SITE = new URL("..", import.meta.url);
const BATCH = 256;
/** An honest signature: "ww" by the key whose seed is 32 zero bytes. */
const KNOWN = [
  "3b6a27bcceb6a42d62a3a8d02a6f0d73653215771de243a63ac048a18b59da29",
  "7777",
  "0244685e67f7bcc479b3eac06569bb01c35e3c896c0f71809d1d7ec6414387c22ca29985179dbc6541a63ca66bc8f9172c384cbc0395f0b4e492b6011da88f0a",
];

/** @type {(text: string, share?: number) => void} */
const progress = (text, share) => postMessage({ progress: { text, share } });

async function start() {
  const pyodide = await startPython((name) => new URL(name, SITE), progress);
  // A browser that cannot check must not be taken to have found a forgery.
  const [able] = await verify([KNOWN]);
  const checker = async (/** @type {string} */ signed) => JSON.stringify(await verify(JSON.parse(signed)));
  return pyodide.pyimport("case").Desk(progress, able ? checker : undefined);
}

/** @param {string} hex */
function bytes(hex) {
  const all = new Uint8Array(hex.length / 2);
  for (let at = 0; at < all.length; at++) all[at] = parseInt(hex.slice(2 * at, 2 * at + 2), 16);
  return all;
}

/**
 * Whether each is a good Ed25519 signature, or null where the browser could not tell.
 * @param {string[][]} signed each a key, a message and a signature, in hex
 */
async function verify(signed) {
  /** @type {Map<string, Promise<CryptoKey>>} */
  const keys = new Map();
  const one = async (/** @type {string[]} */ [key, message, signature]) => {
    const { subtle } = crypto;
    const imported = keys.get(key) ?? subtle.importKey("raw", bytes(key), "Ed25519", false, ["verify"]);
    keys.set(key, imported);
    return subtle.verify("Ed25519", await imported, bytes(signature), bytes(message));
  };
  const answers = [];
  for (let at = 0; at < signed.length; at += BATCH) {
    if (at) progress("Checking signatures…", at / signed.length);
    answers.push(...(await Promise.all(signed.slice(at, at + BATCH).map((each) => one(each).catch(() => null)))));
  }
  return answers;
}

let queue = start();
queue.then(
  () => postMessage({ ready: true }),
  (error) => postMessage({ broken: `${error.message}` }),
);

// One question at a time, so that none meets a check that is half done.
onmessage = ({ data: { id, question, contents } }) => {
  queue = queue.then(async (desk) => {
    try {
      postMessage({ id, answer: JSON.parse(await desk.answer(JSON.stringify(question), contents)) });
    } catch (error) {
      const cause = `${/** @type {Error} */ (error).message}`.trim().split("\n").at(-1);
      postMessage({ id, answer: { error: `The verifier itself failed, which says nothing about the game: ${cause}` } });
    }
    return desk;
  });
  queue.catch(() => {}); // the page has been told
};

export {};
