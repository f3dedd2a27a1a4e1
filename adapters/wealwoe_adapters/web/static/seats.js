// The seats that this browser has taken, so that a token need not stay in the address bar.

/** @typedef {{ table: string, seat: string, token: string, rules: string, company: string[], when: number }} Seat */

// Servers under two paths of one origin share its storage.
const PATH = new URL("..", import.meta.url).pathname;
const PREFIX = `wealwoe-seat ${PATH} `;
const KEY = `wealwoe-key ${PATH}`;

/**
 * An address that opens a seat in this browser alone.
 * @param {{ table: string, seat: string }} seat
 */
export function seatHash({ table, seat }) {
  return `#${new URLSearchParams({ table, seat })}`;
}

/** The latest first. @returns {Seat[]} */
export function remembered() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => JSON.parse(localStorage[key])).sort((a, b) => b.when - a.when);
  } catch {
    return [];
  }
}

/**
 * @param {Seat} seat
 * @returns {boolean} false if this browser keeps nothing
 */
export function remember(seat) {
  try {
    localStorage.setItem(PREFIX + seatHash(seat), JSON.stringify(seat));
    return true;
  } catch {
    return false;
  }
}

/** @param {{ table: string, seat: string }} seat */
export function isRemembered(seat) {
  try {
    return localStorage.getItem(PREFIX + seatHash(seat)) !== null;
  } catch {
    return false;
  }
}

/**
 * The key for starting tables, from the server's secret link.
 * @param {string} [key] a new one to keep, or "" to forget it
 */
export function keptKey(key) {
  try {
    if (key) localStorage.setItem(KEY, key);
    else if (key === "") localStorage.removeItem(KEY);
    return localStorage.getItem(KEY) ?? "";
  } catch {
    return key ?? "";
  }
}

/** @param {Seat} seat */
export function forget(seat) {
  localStorage.removeItem(PREFIX + seatHash(seat));
}
