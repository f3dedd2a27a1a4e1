// Runs case.py under Pyodide, off the page's thread.

const SITE = new URL("..", import.meta.url);
/** What is fetched before Python starts, with its type, which not every web host knows. */
const PARTS = {
  "pyodide/pyodide.asm.wasm": "application/wasm",
  "pyodide/python_stdlib.zip": "application/zip",
  "pyodide/pyodide-lock.json": "application/json",
  "engine.zip": "application/zip",
};
const ABOUT_BYTES = 11_600_000;
const BATCH = 256;
const SETUP = `
import gc, sys
gc.set_threshold(100_000)  # an audit makes many objects, and no cycles
sys.path.insert(0, "/engine")
import quick_msgpack, wealwoe.log.records
wealwoe.log.records.msgpack = quick_msgpack
`;
/** An honest signature: "ww" by the key whose seed is 32 zero bytes. */
const KNOWN = [
  "3b6a27bcceb6a42d62a3a8d02a6f0d73653215771de243a63ac048a18b59da29",
  "7777",
  "0244685e67f7bcc479b3eac06569bb01c35e3c896c0f71809d1d7ec6414387c22ca29985179dbc6541a63ca66bc8f9172c384cbc0395f0b4e492b6011da88f0a",
];

/** @type {(text: string, share?: number) => void} */
const progress = (text, share) => postMessage({ progress: { text, share } });

async function start() {
  let loaded = 0;
  const download = async (/** @type {string} */ name) => {
    const response = await fetch(new URL(name, SITE));
    if (!response.ok || !response.body) throw new Error(`${name}: ${response.status}`);
    const counter = new TransformStream({
      transform(chunk, next) {
        progress("Loading the rules…", Math.min(1, (loaded += chunk.length) / ABOUT_BYTES));
        next.enqueue(chunk);
      },
    });
    return /** @type {const} */ ([name, await new Response(response.body.pipeThrough(counter)).blob()]);
  };
  const parts = new Map(await Promise.all(Object.keys(PARTS).map(download)));
  // From here on there is nothing left to ask the network for.
  self.fetch = async (address) => {
    const name = /** @type {keyof PARTS} */ (`${address}`.slice(SITE.href.length));
    if (!parts.has(name)) throw new TypeError("The verifier fetches nothing.");
    return new Response(parts.get(name), { headers: { "content-type": PARTS[name] } });
  };
  progress("Starting…");
  const indexURL = new URL("pyodide/", SITE).href;
  const { loadPyodide } = await import(`${indexURL}pyodide.js`);
  const pyodide = await loadPyodide({ indexURL });
  pyodide.unpackArchive(await parts.get("engine.zip")?.arrayBuffer(), "zip", { extractDir: "/engine" });
  parts.clear();
  pyodide.runPython(SETUP);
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
