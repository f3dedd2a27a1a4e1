// Plays at a served table with the browser's client: two devices for one seat, reloads, and restarts
// of the server, while evidence files are saved at random moments. Prints `restart` for each of those.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { TableClient } from "../../adapters/wealwoe_adapters/web/static/client.js";

const { server, table, tokens, folder } = JSON.parse(process.argv[2]);
const restarted = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
let seed = 14;
const pick = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];

function shelf() {
  const kept = new Map();
  return {
    get length() {
      return kept.size;
    },
    key: (place) => [...kept.keys()][place] ?? null,
    getItem: (key) => kept.get(key) ?? null,
    setItem: (key, value) => void kept.set(key, value),
    removeItem: (key) => void kept.delete(key),
  };
}

const alarms = [];
async function open(device) {
  device.client?.close();
  device.client = new TableClient({ server, table, token: tokens[device.seat], storage: device.storage });
  device.client.addEventListener("alarm", ({ detail }) => alarms.push(detail));
  await device.client.ready();
}

let saved = 0;
async function save({ client }) {
  const file = await client.evidence().catch(() => null); // the server may be restarting
  if (file) writeFileSync(join(folder, `${saved++}-${file.name}`), file.text);
}

const devices = ["ann", "ann", "bo"].map((seat) => ({ seat, storage: shelf() }));
await Promise.all(devices.map(open));
const saving = [];
for (let turn = 1; turn <= 24; turn++) {
  saving.push(save(pick(devices)));
  if (turn % 5 === 0) await open(pick(devices));
  if (turn === 12) {
    console.log("restart");
    await restarted.next();
  }
  await pick(devices).client.send({ do: "dice", formula: "2d6" });
}
await Promise.all([...saving, ...devices.map(save)]);
for (const { client } of devices) client.close();
console.log(JSON.stringify(alarms));
process.exit(0);
