// How the protocol's words and numbers are written for people.

/** @type {Record<string, string>} */
const TITLES = {
  "when-losing": "When the roll goes against me",
};

/** @param {string} word */
export function title(word) {
  return TITLES[word] ?? word.charAt(0).toUpperCase() + word.slice(1).replace(/[-_]/g, " ");
}

/** @param {(string | number)[]} items */
export function listed(items) {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} and ${items.at(-1)}`;
}

/**
 * @param {number} n
 * @param {string} noun
 */
export function counted(n, noun) {
  return `${n} ${noun}${n === 1 ? "" : "s"}`;
}

/**
 * Either part of an exact fraction may be too large for a number.
 * @param {string} fraction
 */
export function valueOf(fraction) {
  const [top, bottom] = fraction.split("/").map(BigInt);
  return Number((top * 10n ** 12n) / bottom) / 1e12;
}

/**
 * Only what is certain or impossible is called 100% or 0%.
 * @param {string} fraction
 */
export function percent(fraction) {
  const rounded = Number((valueOf(fraction) * 100).toFixed(1));
  if (rounded === 0 && fraction !== "0/1") return "under 0.1%";
  if (rounded === 100 && fraction !== "1/1") return "over 99.9%";
  return `${rounded}%`;
}

/**
 * A refusal is worded once, by the engine, with the protocol's names in backticks. Here a field's
 * name gives way to its label, and any other to a plain word.
 * @param {string} refusal
 * @param {Record<string, string>} labels
 */
export function inPageWords(refusal, labels) {
  const word = (/** @type {string} */ name) => {
    const field = name.replace(/\[\d+\]$/, "");
    if (Object.hasOwn(labels, field)) return `“${labels[field]}”`;
    return field
      .replace(/[-_.]/g, " ")
      .replace(/\bdc\b/, "DC")
      .replace(/\btd\b/, "target die");
  };
  return refusal
    .replace(/(^|\. )?`([a-z][a-z_.-]*(?:\[\d+\])?)`/g, (_, stop, name) =>
      stop === undefined ? word(name) : stop + word(name).replace(/^./, (first) => first.toUpperCase()),
    )
    .replace(/`([^`]+)`/g, "“$1”")
    .replace(/\b(?:a|(the|'s)) nonce\b/g, (_, whose) => `${whose ?? "a witness's"} answer`);
}

/**
 * A name without its case, accents, spaces and unseen characters.
 * @param {string} name
 */
export function plain(name) {
  return name.normalize("NFKD").toLowerCase().replace(/[\s\p{M}\p{C}\p{Default_Ignorable_Code_Point}]/gu, "");
}

/**
 * The name as the table already spells it. To the server, é as one code point or as two is one seat.
 * @param {string} name
 * @param {string[]} seats
 */
export function spelling(name, seats) {
  return seats.includes(name) ? name : (seats.find((seat) => seat.normalize() === name.normalize()) ?? name);
}

/**
 * The seat that has this name, or else one that could be mistaken for it.
 * @param {string} name
 * @param {string[]} seats
 */
export function twinOf(name, seats) {
  return seats.includes(name) ? name : seats.find((seat) => plain(seat) === plain(name));
}

/** @param {number} time */
export function dated(time) {
  return new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

/** What goes before a verdict, so that colour is not its only sign. @param {boolean | null} good */
export function markOf(good) {
  return good === null ? "" : good ? "✓ " : "✗ ";
}
