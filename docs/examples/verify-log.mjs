// Checks a log with no Python: node verify-log.mjs LOG [RECEIPT | NOTES_FILE]...
// Put adapters/wealwoe_adapters/web/static/verify.js beside this file as verify.mjs.
// It exits with 0 for no finding, 1 for a finding, and 2 for what it cannot read.
import { readFileSync } from "node:fs";
import { verifyLog } from "./verify.mjs";

const [log, ...evidence] = process.argv.slice(2);
const isReceipt = (word) => word.trim().startsWith("wwr1.");

function readNotes(path) {
  const bytes = readFileSync(path);
  // PowerShell and Notepad may save UTF-16.
  const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
  return new TextDecoder(encoding).decode(bytes).split(/\r\n?|\n/).flatMap((line, at) => {
    if (!line.trim()) return [];
    try {
      return [isReceipt(line) ? { receipt: line } : JSON.parse(line)];
    } catch {
      throw new Error(`Line ${at + 1} of ${path} is not a witness's note.`);
    }
  });
}

try {
  if (!log) throw new Error("Usage: node verify-log.mjs LOG [RECEIPT | NOTES_FILE]...");
  const verdict = await verifyLog(readFileSync(log), {
    receipts: evidence.filter(isReceipt),
    notes: evidence.filter((word) => !isReceipt(word)).flatMap(readNotes),
  });
  console.log(JSON.stringify(verdict, null, 2));
  process.exitCode = verdict.ok ? 0 : 1;
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
