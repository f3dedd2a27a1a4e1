// A table with no server. This is the page's end of worker.js: a transport for clients and elements.

import { TOKEN_REFUSED } from "../static/connection.js";
import { RequestFailed } from "../static/http.js";

/** @import { Socket, Transport } from "../static/http.js" */
/** @import { NewTable } from "../static/types.js" */
/**
 * What a `TableClient` or a `<wealwoe-table>` needs to take a seat.
 * @typedef {{ server: string, table: string, token: string, transport: Transport }} LocalSeat
 */
/**
 * @typedef {object} LocalTable
 * @property {string} table its id
 * @property {(seat?: string) => Promise<LocalSeat>} sit a seat, which joins if it is new; with none, a spectator's
 * @property {() => void} close stops the worker; the game stays in the browser
 * @property {() => Promise<void>} erase deletes the game from the browser for good, and closes it in every tab
 */
/** @typedef {(progress: { text: string, share?: number }) => void} Progress */

const TRY_LATER = 1013;

/** Each is spelt out, so that a bundler copies it. */
const files = () => ({
  "pyodide/pyodide.js": new URL("../pyodide/pyodide.js", import.meta.url).href,
  "pyodide/pyodide.asm.js": new URL("../pyodide/pyodide.asm.js", import.meta.url).href,
  "pyodide/pyodide.asm.wasm": new URL("../pyodide/pyodide.asm.wasm", import.meta.url).href,
  "pyodide/python_stdlib.zip": new URL("../pyodide/python_stdlib.zip", import.meta.url).href,
  "pyodide/pyodide-lock.json": new URL("../pyodide/pyodide-lock.json", import.meta.url).href,
  "engine.zip": new URL("../engine.zip", import.meta.url).href,
});

/**
 * The table that this browser keeps under `name`. If there is none, `gm`, `rules` and `options` open one.
 * Or `log` restores one from a saved log or evidence file, which holds no secrets. It never replaces a game.
 * It rejects with a `RequestFailed` that says why.
 * @param {(NewTable & { log?: Blob } | { log: Blob }) & { name?: string, onProgress?: Progress }} setup
 * @returns {Promise<LocalTable>}
 */
export async function openLocalTable({ name = "default", log, onProgress, ...start }) {
  if (!globalThis.Worker || !globalThis.indexedDB || !globalThis.WebAssembly) {
    throw new RequestFailed(0, "unavailable", "A table with no server needs a browser with workers, IndexedDB and WebAssembly.");
  }
  const open = log === undefined ? start : { log: await hexOf(log) };
  const host = new Host(onProgress);
  const { table } = await host.ask({ start: { name: `${name}`, files: files() }, open }).catch((error) => {
    host.close();
    throw error;
  });
  /** @type {Transport} */
  const transport = { local: true, socket: () => host.socket(), fetch: (url, init) => respond(host, table, url, init) };
  return {
    table,
    async sit(seat) {
      const { token } = await host.ask({ sit: seat ?? null });
      return { server: location.origin, table, token, transport };
    },
    close: () => host.close(),
    async erase() {
      await host.ask({ erase: true });
      host.close("This table was deleted.");
    },
  };
}

/** @param {Blob} log */
async function hexOf(log) {
  if (!(log instanceof Blob)) throw new RequestFailed(0, "bad-command", "`log` must be a File or a Blob.");
  return Array.from(new Uint8Array(await log.arrayBuffer()), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * @param {Host} host
 * @param {string} table
 * @param {URL} url
 * @param {RequestInit} init
 */
async function respond(host, table, url, { method, headers, body }) {
  const [, route = url.pathname] = url.pathname.split(`/tables/${table}/`);
  try {
    const { status, type, hex } = await host.ask({
      method,
      route,
      query: url.search.slice(1),
      token: new Headers(headers).get("authorization")?.replace("Bearer ", "") ?? "",
      body: body && JSON.parse(`${body}`),
    });
    const bytes = Uint8Array.from({ length: hex.length / 2 }, (_, at) => parseInt(hex.slice(2 * at, 2 * at + 2), 16));
    return new Response(bytes, { status, headers: { "content-type": type } });
  } catch (error) {
    const { code, message } = /** @type {RequestFailed} */ (error);
    return Response.json({ ok: false, error: { code, message } }, { status: code === "closed" ? 404 : 503 });
  }
}

/** The worker. Each socket and each question has a port: a number that its frames come back under. */
class Host {
  #worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  #ports = 0;
  /** @type {Map<number, Socket>} */
  #sockets = new Map();
  /** @type {Map<number, (answer: any) => void>} */
  #questions = new Map();
  /** Why it was closed, if it was. */
  #closed = "";

  /** @param {Progress} [onProgress] */
  constructor(onProgress) {
    this.#worker.onerror = ({ message }) => this.close(`The table's worker could not run (${message ?? "a file is missing"}).`);
    this.#worker.onmessage = ({ data }) => {
      if (data.progress) onProgress?.(data.progress);
      else if (data.erased) this.close(data.erased);
      else if (data.out) for (const [port, frame] of data.out) this.#deliver(port, frame);
      else this.#failed(data);
    };
  }

  /**
   * A refusal is thrown.
   * @param {object} job
   */
  async ask(job) {
    if (this.#closed) throw new RequestFailed(0, "closed", this.#closed);
    const port = ++this.#ports;
    this.#worker.postMessage([port, job]);
    const answer = await new Promise((resolve) => this.#questions.set(port, resolve));
    this.#questions.delete(port);
    if (answer.error) throw new RequestFailed(0, answer.error.code, answer.error.message);
    return answer;
  }

  socket() {
    const port = ++this.#ports;
    /** @type {Socket} */
    const socket = {
      send: (text) => this.#worker.postMessage([port, { text }]),
      close: () => this.#sockets.delete(port) && this.#worker.postMessage([port, { close: true }]),
    };
    this.#sockets.set(port, socket);
    queueMicrotask(() => (this.#closed ? this.#hangUp(port, TOKEN_REFUSED, this.#closed) : socket.onopen?.({})));
    return socket;
  }

  close(why = "This table was closed.") {
    this.#closed ||= why;
    this.#worker.terminate();
    for (const port of this.#sockets.keys()) this.#hangUp(port, TOKEN_REFUSED, why);
    for (const answer of this.#questions.values()) answer({ error: { code: "closed", message: why } });
  }

  /**
   * @param {number} port
   * @param {any} frame
   */
  #deliver(port, frame) {
    if (frame.left) return this.#hangUp(port, TOKEN_REFUSED, frame.left);
    this.#questions.get(port)?.(frame);
    this.#sockets.get(port)?.onmessage?.({ data: JSON.stringify(frame) });
  }

  /**
   * Nothing of that turn was kept, and the worker has forgotten its sockets.
   * @param {{ failed: string, port: number, job: { text?: string, start?: object } }} failure
   */
  #failed({ failed, port, job }) {
    const message = job.start
      ? `The table could not be opened in this browser: ${failed}`
      : `That was not recorded, as this browser could not keep it: ${failed}`;
    const { ref } = JSON.parse(job.text ?? "{}");
    this.#deliver(port, { type: "reply", ref, ok: false, error: { code: "unavailable", message } });
    for (const each of this.#sockets.keys()) this.#hangUp(each, TRY_LATER, message);
  }

  /**
   * @param {number} port
   * @param {number} code
   * @param {string} reason
   */
  #hangUp(port, code, reason) {
    const socket = this.#sockets.get(port);
    socket?.close();
    socket?.onclose?.({ code, reason });
  }
}
