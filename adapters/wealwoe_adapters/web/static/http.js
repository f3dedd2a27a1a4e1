// The server's HTTP routes.

/** @import { NewTable } from "./types.js" */
/**
 * What a client needs of a WebSocket. It sets the handlers as soon as it has the socket.
 * @typedef {object} Socket
 * @property {(text: string) => void} send sends one message
 * @property {() => void} close hangs up
 * @property {((event: any) => void) | null} [onopen] called once it can send
 * @property {((event: any) => void) | null} [onmessage] given `{data}`
 * @property {((event: any) => void) | null} [onerror] may be called before `onclose`
 * @property {((event: any) => void) | null} [onclose] given `{code, reason}`
 */
/**
 * How a client reaches its table, where that is not by the platform's own means.
 * @typedef {object} Transport
 * @property {(url: string) => Socket} [socket] in place of `new WebSocket`; it carries the server's messages
 * @property {(url: URL, init: RequestInit) => Promise<Response>} [fetch] in place of `fetch`
 * @property {boolean} [local] the table is kept in this browser, so it has no links, and nothing is signed
 */

/** A request that the server refused, or that did not reach it (`status` 0). It has a `code`. */
export class RequestFailed extends Error {
  /**
   * @param {number} status
   * @param {string} code
   * @param {string} message
   */
  constructor(status, code, message) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/**
 * A server's address as a base for its routes. It may be mounted under a path.
 * @param {string | URL} server
 */
export function baseOf(server) {
  const { origin, pathname } = new URL(server, globalThis.location?.href);
  return new URL(origin + pathname.replace(/\/?$/, "/"));
}

/**
 * @param {URL} url
 * @param {{ token?: string, method?: string, body?: unknown, transport?: Transport }} how
 * @returns {Promise<Response>} a successful response, or else it throws `RequestFailed`
 */
export async function request(url, { token, method = "GET", body, transport }) {
  /** @type {Record<string, string>} */
  const headers = {};
  if (token) headers.Authorization = `Bearer ${token}`;
  if (body !== undefined) headers["Content-Type"] = "application/json";
  let response;
  try {
    /** @type {RequestInit} */
    const init = { method, headers, body: JSON.stringify(body), cache: "no-store" };
    response = await (transport?.fetch ? transport.fetch(url, init) : fetch(url, init));
  } catch {
    const cause = "It may be down, or may not allow this page's origin.";
    throw new RequestFailed(0, "unreachable", `The server at ${url.host} cannot be reached. ${cause}`);
  }
  if (response.ok) return response;
  const error = (await response.json().catch(() => null))?.error;
  const message = error?.message ?? `The server answered with status ${response.status}.`;
  throw new RequestFailed(response.status, error?.code ?? "http", message);
}

/**
 * Open a table, and get its GM's token.
 * @param {string | URL} server
 * @param {NewTable} table
 * @param {string} [key] the server's key for creating tables, if it has one
 * @returns {Promise<{ table: string, seat: string, token: string }>}
 */
export async function createTable(server, table, key) {
  const url = new URL("tables", baseOf(server));
  return (await request(url, { method: "POST", token: key, body: table })).json();
}

/**
 * A seat's link. The token is in the fragment, which a browser never sends.
 * @param {string | URL} server
 * @param {string} table
 * @param {string} token
 */
export function linkTo(server, table, token) {
  return `${baseOf(server)}#${new URLSearchParams({ table, token })}`;
}
