// Reading a seat's link.

/**
 * The link in some pasted text, which a chat program may have wrapped in brackets or ended with a stop.
 * @param {string} text
 */
export function linkIn(text) {
  const [href, base, table, token] = text.match(/(https?:\/\/[^\s#]+)#table=(\w+)&token=([\w-]+)/) ?? [];
  if (!href) throw new Error("That is not a seat's link, which ends in #table=…&token=…. Paste all of it.");
  return { href, server: new URL(base), table, token };
}

/** Whether an address opens only on the machine that it names. @param {URL} address */
export function isLocal({ hostname }) {
  return ["localhost", "127.0.0.1", "[::1]"].includes(hostname);
}
