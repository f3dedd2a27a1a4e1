// The evidence file: the log, and this browser's notes and receipts, all as of one record.

import { pinOf } from "./notebook.js";

/** @import { TableClient } from "./client.js" */

const FORMAT = 1;
const HEADER_BYTES = 12;
const FRAME_BYTES = 8 + 32; // around a record's body
const RECEIPT_PATIENCE_MS = 5000;
const RECEIPT = /^wwr1\.[0-9a-f]{32}\.[1-9][0-9]{0,14}(\.[0-9a-f]{64}){2}\.[0-9a-f]{128}$/;
const DIGEST = /^[0-9a-f]{64}$/;

/**
 * What was held before the log was asked for goes in whether or not the log bears it out: an honest
 * host cannot fall short of it. What is noted meanwhile goes in only as far as the log goes.
 * @param {TableClient} client
 * @returns {Promise<{ name: string, text: string }>} it rejects if the log cannot be had
 */
export async function evidenceFile(client) {
  const { notebook, table, seat } = client;
  const signed = await lastReceipt(client, pinned(kept(client)));
  const whole = new Uint8Array(await (await client.fetch("log")).arrayBuffer());
  const { log, records } = firstRecords(whole, signed.upTo);
  const reach = Math.max(records, signed.held);
  const { notes, receipts } = kept(client);
  const file = {
    evidence: FORMAT,
    seat,
    device: notebook.device,
    partial: notebook.partial,
    notes: notes
      .filter(({ seq }) => seq <= reach)
      .map(({ seq, hash, commitment, nonce }) => ({ table, seq, hash, commitment, nonce })),
    receipts: receipts.filter((receipt) => pinOf(receipt).seq <= reach),
    log: base64(log),
  };
  const who = (seat ?? "spectator").replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 30);
  return { name: `evidence-${table.slice(0, 8)}-${who}-${records}.json`, text: `${JSON.stringify(file)}\n` };
}

/**
 * A host that sends nonsense for a receipt or a hash must not make the whole file unreadable.
 * @param {TableClient} client
 */
function kept({ notebook }) {
  return {
    notes: notebook
      .notes()
      .filter(({ seq, hash, commitment }) => Number.isSafeInteger(seq) && seq > 0 && DIGEST.test(hash) && DIGEST.test(commitment)),
    receipts: notebook.receipts().filter((receipt) => RECEIPT.test(receipt)),
  };
}

/**
 * The last record that notes and receipts pin.
 * @param {ReturnType<typeof kept>} held
 */
function pinned({ notes, receipts }) {
  return Math.max(notes.at(-1)?.seq ?? 0, pinOf(receipts.at(-1) ?? "..0").seq);
}

/**
 * Where the log must reach, and where to end it. A host that signs nothing still has to show its log.
 * @param {TableClient} client
 * @param {number} before
 */
async function lastReceipt(client, before) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  const late = new Promise((go) => (timer = setTimeout(go, RECEIPT_PATIENCE_MS, "")));
  const receipt = await Promise.race([client.receipt().catch(() => ""), late]);
  clearTimeout(timer);
  if (!RECEIPT.test(receipt)) return { held: before, upTo: Infinity };
  const held = Math.max(before, pinOf(receipt).seq);
  return { held, upTo: held };
}

/**
 * @param {Uint8Array} whole a `.wwlog`
 * @param {number} most
 */
function firstRecords(whole, most) {
  const view = new DataView(whole.buffer);
  let [end, records] = [HEADER_BYTES, 0];
  for (; records < most && end < whole.length; records++) {
    end += FRAME_BYTES + (end + 4 <= whole.length ? view.getUint32(end) : 0);
  }
  if (end > whole.length) throw new Error("The log did not arrive whole. Try again.");
  return { log: whole.subarray(0, end), records };
}

/** @param {Uint8Array} bytes */
function base64(bytes) {
  const parts = [];
  for (let at = 0; at < bytes.length; at += 0x6000) {
    parts.push(btoa(String.fromCharCode(...bytes.subarray(at, at + 0x6000))));
  }
  return parts.join("");
}
