// Finding the server from Foundry's page, which is another origin, and saying why it cannot be reached.

import { request } from "../static/http.js";

/** Where the module was installed from, if that was a wealwoe server. */
export function installedFrom() {
  return /^(.*\/)foundry\/module\.json$/.exec(game.modules.get("wealwoe")?.manifest ?? "")?.[1] ?? "";
}

/**
 * The server at an address, once it has answered this page. It throws what to do if it does not.
 * @param {string} address
 */
export async function reach(address) {
  const [, base] = /^(https?:\/\/[^\s#?]+?)\/?(?:foundry\/module\.json)?(?:[#?].*)?$/i.exec(address.trim()) ?? [];
  if (!base) throw new Error("A server's address is like https://dice.example.org or http://192.168.1.5:8000.");
  const server = new URL(`${base}/`);
  /** @param {string} route @param {string} field */
  const answers = (route, field) =>
    request(new URL(route, server), {})
      .then(async (response) => field in (await response.json()))
      .catch(() => false);
  if (await answers("health", "needs_key")) return server;
  // Any origin may read this route, which tells a server that refuses this page from one that is down.
  if (await answers("systems", "rules")) {
    throw new Error(`The server does not allow this page. Its host must start it again with: --origin ${location.origin}`);
  }
  const mixed = location.protocol === "https:" && server.protocol === "http:";
  const advice = mixed ? "Foundry is on https, so the server must be too." : "Check the address, and that wealwoe serve is running.";
  throw new Error(`No wealwoe server answers this browser at ${server}. ${advice}`);
}
