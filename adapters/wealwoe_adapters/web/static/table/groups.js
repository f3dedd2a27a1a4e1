// One card for rolls that were made as a group, and the fields that make one.

import { damageControls, damageLine } from "./damage.js";
import { tint } from "./dice.js";
import { h } from "./dom.js";
import { button, check, fold, number } from "./forms.js";
import { markOf } from "./words.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { Child } from "./dom.js" */
/** @import { GroupView, MemberView, OpenRoll, Result, State } from "../types.js" */

/**
 * @param {State} state
 * @param {number} roll
 */
export function groupOf(state, roll) {
  return state.groups.find(({ first, last }) => first <= roll && roll <= last);
}

/**
 * A roll that is still in play has its own card inside. Those of the settled ones are folded away.
 * @param {Viewer} viewer
 * @param {GroupView} group
 * @param {(roll: OpenRoll | Result) => Child} cardOf
 */
export function groupCard(viewer, group, cardOf) {
  const { state } = viewer;
  const { first, last } = group;
  const own = (/** @type {{ roll: number }} */ { roll }) => first <= roll && roll <= last;
  const [open, settled] = [state.open.filter(own), state.results.filter(own)];
  const done = group.members.filter(({ roll }) => !open.some((each) => each.roll === roll));
  const secrets = (state.secrets ?? []).filter(own);
  const reveal = () => {
    // A hidden DC is the whole group's, and is revealed with any one of its rolls.
    const each = [...open, ...settled].some((roll) => roll.dc_seal) ? secrets.slice(0, 1) : secrets;
    return viewer.send(...each.map(({ roll }) => ({ do: "reveal", roll })));
  };
  const untold = secrets.filter(
    (secret) => "verdict" in secret && secret.verdict && done.some(({ roll, verdict }) => roll === secret.roll && !verdict),
  );
  const tell = () => viewer.send(...untold.map(({ roll }) => ({ do: "verdict", roll })));
  // The order of turns already shows these totals.
  const ranked = state.initiative?.order.some(own);
  // One's own roll comes first, where the others' results cannot push it about.
  const mine = open.filter(({ seat }) => seat === viewer.seat);
  const mark = markOf(group.success);
  return h(
    "article.card.group",
    { key: `group ${first}`, tabindex: -1, part: "card", "aria-label": `Rolls ${first} to ${last}` },
    h("header", {}, h("h3", {}, h("bdi", {}, group.heading)), h("span.muted.number", {}, `#${first}–${last}`)),
    mine.map(cardOf),
    !ranked &&
      h(
        "ul.members",
        {},
        done.map((member) => row(state, member)),
      ),
    open.filter((roll) => !mine.includes(roll)).map(cardOf),
    group.text && h("p.tally", { class: mark && (group.success ? "good" : "bad") }, mark, group.text),
    !open.length && settled.length > 0 && settled[0].kind !== "attack" && damageLine(state, settled[0].roll),
    !open.length && damageControls(viewer, settled, true),
    viewer.isGm &&
      secrets.length > 0 &&
      h(
        "div.row",
        {},
        h("span.muted", {}, "Only you can see what is hidden."),
        // Keyed, since Reveal slides into the place of the other.
        untold.length > 0 && button("Tell the outcomes", tell, { key: `tell ${untold.length}`, class: "fresh" }),
        button("Reveal the group", reveal, { key: `reveal ${untold.length}`, class: "quiet fresh" }),
      ),
    settled.length > 0 && fold("Dice and disputes", settled.map(cardOf)),
  );
}

/**
 * @param {State} state
 * @param {MemberView} member
 */
function row(state, member) {
  const secret = /** @type {Result | undefined} */ (state.secrets?.find(({ roll }) => roll === member.roll));
  const { total, good, verdict } = secret ?? member;
  return h(
    "li",
    { key: member.roll, style: tint(state, member.seat) },
    h("bdi.who", {}, member.name),
    h("span", { class: good !== null && (good ? "good" : "bad") }, verdict && `${good ? "✓" : "✗"} ${verdict}`),
    h("strong", {}, total),
    h("small.muted", {}, secret?.sum ?? member.text),
    member.share && h("span.tag", {}, member.share),
  );
}

/**
 * The present players, less those whom the GM has left out of this call.
 * @param {Viewer} viewer
 */
export function included({ state, draft }) {
  return present(state).filter((seat) => draft.get(`roll with ${seat}`) !== false);
}

/** @param {State} state */
export function present(state) {
  return state.seats.filter(({ side, away }) => side === "party" && !away).map(({ seat }) => seat);
}

/**
 * Who is in a call to every player, or how many of the foes roll.
 * @param {Viewer} viewer
 * @param {string | null} roller null when every player rolls
 */
export function groupFields({ state, draft }, roller) {
  if (roller === state.gm) {
    return number("How many", "count", { min: 1, max: 100, placeholder: "1", ...draft.bind("roll count", "roll") });
  }
  const boxes = present(state).map((seat) => check(seat, "", draft.bind(`roll with ${seat}`, "roll", true)));
  return roller === null && boxes.length > 1 && h("fieldset.row", {}, h("legend", {}, "In the group"), boxes);
}
