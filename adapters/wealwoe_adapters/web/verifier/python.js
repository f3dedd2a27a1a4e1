// Starts Python in a worker, with engine.zip on its path. From then on the worker fetches nothing.

/** What is fetched before Python starts, with its type, which not every web host knows. */
const PARTS = {
  "pyodide/pyodide.asm.wasm": "application/wasm",
  "pyodide/python_stdlib.zip": "application/zip",
  "pyodide/pyodide-lock.json": "application/json",
  "engine.zip": "application/zip",
};
const ABOUT_BYTES = 11_600_000;
const SETUP = `
import gc, sys
gc.set_threshold(100_000)  # reading a log makes many objects, and no cycles
sys.path.insert(0, "/engine")
import quick_msgpack, wealwoe.log.records
wealwoe.log.records.msgpack = quick_msgpack
`;

/**
 * @param {(name: string) => URL | string} addressOf a bundler may have renamed each file
 * @param {(text: string, share?: number) => void} progress
 * @returns {Promise<any>} Pyodide
 */
export async function startPython(addressOf, progress) {
  let loaded = 0;
  const download = async (/** @type {string} */ name) => {
    const response = await fetch(addressOf(name));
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
  // Pyodide asks for its parts by their own names, in one folder.
  const indexURL = new URL(".", addressOf("pyodide/pyodide.js")).href;
  self.fetch = async (address) => {
    const name = /** @type {keyof PARTS} */ (`${address}`.replace(indexURL, "pyodide/"));
    if (!parts.has(name)) throw new TypeError("This worker fetches nothing.");
    return new Response(parts.get(name), { headers: { "content-type": PARTS[name] } });
  };
  progress("Starting…");
  const load = (/** @type {string} */ name) => import(/* @vite-ignore */ /* webpackIgnore: true */ `${addressOf(name)}`);
  const [{ loadPyodide }] = await Promise.all(["pyodide/pyodide.js", "pyodide/pyodide.asm.js"].map(load));
  const pyodide = await loadPyodide({ indexURL });
  pyodide.unpackArchive(await parts.get("engine.zip")?.arrayBuffer(), "zip", { extractDir: "/engine" });
  parts.clear();
  pyodide.runPython(SETUP);
  return pyodide;
}
