// Runs host.py under Pyodide, and keeps its journal in IndexedDB.
//
// A turn is one transaction: read what other tabs have added, run Python, add its entry. So tabs take
// turns, and nobody is told of a record before it is kept.

import { startPython } from "../verifier/python.js";

/** @typedef {{ entry: string | null, out: [port: number, frame: object][] }} Outcome */

const SHELF = "journals";
// The stores import this to lock files, and no file here is shared.
const SETUP = "import sys, types; sys.modules['fcntl'] = types.ModuleType('fcntl')";

let name = "";
/** @type {IDBDatabase} */
let database;
/** @type {BroadcastChannel} */
let tabs;
/** @type {any} */
let Host;
/** Python's table, and the entries that it stands on. @type {{ host: any, count: number, last?: string } | undefined} */
let loaded;
/** The journal's first entry, which no other table has. @type {string | undefined} */
let first;

class Erased extends Error {}

/** @param {{ name: string, files: Record<string, string> }} setup */
async function start(setup) {
  name = setup.name;
  database = await new Promise((resolve, reject) => {
    const opening = indexedDB.open("wealwoe-tables", 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(SHELF);
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  database.onversionchange = () => database.close();
  const pyodide = await startPython(
    (file) => setup.files[file],
    (text, share) => postMessage({ progress: { text, share } }),
  );
  pyodide.runPython(SETUP);
  Host = pyodide.pyimport("wealwoe_adapters.web.local.host").Host;
  tabs = new BroadcastChannel(`wealwoe-table ${name}`);
  tabs.onmessage = () => enqueue(0, {});
}

/** This table's entries, from one on. @param {number} from */
const entries = (from) => IDBKeyRange.bound([name, from], [name, Infinity]);

/**
 * Resolves once what `work` wrote is kept. `work` is given the entries from one on.
 * @template T
 * @param {number} from
 * @param {(found: string[], shelf: IDBObjectStore) => T} work
 * @returns {Promise<T>}
 */
function transact(from, work) {
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(SHELF, "readwrite", { durability: "strict" });
    const shelf = transaction.objectStore(SHELF);
    const reading = shelf.getAll(entries(from));
    transaction.onabort = () => reject(transaction.error ?? new Error("the browser gave the change up"));
    reading.onsuccess = () => {
      try {
        const outcome = work(reading.result, shelf);
        transaction.oncomplete = () => resolve(outcome);
      } catch (error) {
        reject(error);
        transaction.abort();
      }
    };
  });
}

/**
 * @param {number} port
 * @param {object} job
 */
async function turn(port, job) {
  // The last known entry is read again, since the table may have been erased and another begun.
  const known = loaded?.count ? loaded.last : first;
  const { entry, out } = await transact(Math.max(0, (loaded?.count ?? 0) - 1), (found, shelf) => {
    if (known && found[0] !== known) throw new Erased("This table was deleted.");
    const news = loaded ? found.slice(loaded.count ? 1 : 0) : [];
    loaded ??= { host: Host(JSON.stringify(found)), count: found.length };
    /** @type {Outcome} */
    const outcome = JSON.parse(loaded.host.turn(JSON.stringify(news), JSON.stringify([port, job])));
    loaded.count += news.length;
    if (outcome.entry) shelf.add(outcome.entry, [name, loaded.count++]);
    loaded.last = outcome.entry ?? found.at(-1);
    first ??= found[0];
    return outcome;
  });
  if (entry) tabs.postMessage("changed");
  first ??= entry ?? undefined;
  postMessage({ out });
}

/** @param {number} port */
async function erase(port) {
  await transact(0, ([found], shelf) => found === first && shelf.delete(entries(0)));
  tabs.postMessage("changed");
  postMessage({ out: [[port, { ok: true }]] });
}

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/**
 * @param {number} port
 * @param {any} job
 */
function enqueue(port, job) {
  const work = () => (job.start ? start(job.start).then(() => turn(port, job)) : job.erase ? erase(port) : turn(port, job));
  queue = queue.then(work).catch((error) => {
    // Python may be ahead of what is kept, so it starts again from that.
    loaded?.host.destroy();
    loaded = undefined;
    const cause = `${error.message || error.name}`.trim().split("\n").at(-1);
    postMessage(error instanceof Erased ? { erased: cause } : { failed: cause, port, job });
  });
}

onmessage = ({ data: [port, job] }) => enqueue(port, job);
