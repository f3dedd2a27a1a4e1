// Runs the engine itself in WebAssembly: node pyodide.mjs LOG [MESSAGE]...
// It loads a .wwlog, sends it any JSON messages, and prints the head and the state.
// First run `npm install pyodide@0.28` beside it. It needs `python3`, or $PYTHON, to have wealwoe.
// The file is left as it is. With no secrets, a roll that was hidden earlier cannot be revealed.
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { loadPyodide } from "pyodide";

const [log, ...messages] = process.argv.slice(2);
const pyodide = await loadPyodide();

// The engine and all that it needs are pure Python (msgpack has a fallback), so their sources are
// copied from the Python that has wealwoe installed. A web page would ship them as a zip instead.
const FIND = `
from importlib.util import find_spec
for name in "wealwoe", "attr", "attrs", "cattrs", "msgpack", "typing_extensions":
    spec = find_spec(name)
    print((spec.submodule_search_locations or [spec.origin])[0])`;

function install(source, folder) {
  const target = `${folder}/${basename(source)}`;
  if (statSync(source).isDirectory()) {
    pyodide.FS.mkdirTree(target);
    for (const name of readdirSync(source)) install(join(source, name), target);
  } else if (source.endsWith(".py")) {
    pyodide.FS.writeFile(target, readFileSync(source));
  }
}

const found = execFileSync(process.env.PYTHON ?? "python3", ["-c", FIND], { encoding: "utf8" });
for (const source of found.trim().split(/\r?\n/)) install(source, "/engine");
pyodide.FS.writeFile("/game.wwlog", readFileSync(log));

const engine = pyodide.runPython(`
import json, sys
sys.path.insert(0, "/engine")

from wealwoe import Dispatcher, MemoryStore, Table, entries_from_bytes

with open("/game.wwlog", "rb") as file:
    table = Table(MemoryStore(entries_from_bytes(file.read())))  # checks every hash
dispatcher = Dispatcher(table)

class Engine:
    platform = sys.platform
    head = lambda: table.head.hex()
    answer = lambda text: json.dumps(dispatcher.answer(text))

Engine
`);

const send = (message) => JSON.parse(engine.answer(JSON.stringify(message)));
const replies = messages.map((message) => send(JSON.parse(message)));
const { seq, state } = send({ ask: "state" });
console.log(JSON.stringify({ platform: engine.platform, seq, head: engine.head(), state, replies }));
