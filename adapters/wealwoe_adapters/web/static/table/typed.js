// The field for physical dice. The rules say which dice it wants, and in what order.

import { h } from "./dom.js";
import { read, text } from "./forms.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { Command } from "../types.js" */
/** @import { Order } from "./draft.js" */

const DICE_NAMED = 12;

/**
 * @param {Viewer} viewer
 * @param {Order} order what its form sends, before the form's own fields
 */
export function typedDice(viewer, order) {
  if (!viewer.state.options.typed_dice) return null;
  const name = `sides ${JSON.stringify(order)}`;
  const onfocus = async (/** @type {Event} */ { target }) => {
    const { form } = /** @type {HTMLInputElement} */ (target);
    const command = /** @type {Command} */ ({ ...order, ...(form && read(form, "faces")), by: viewer.seat });
    // A form that is not yet complete has no answer, and will say why when it is sent.
    const reply = await viewer.client.ask({ ask: "sides", command });
    viewer.show(name, reply.ok ? reply.sides : null);
  };
  // The other fields can change only once this one is left.
  const onblur = () => viewer.show(name, null);
  const id = `sides-${order.do}-${order.roll ?? ""}`;
  const props = { "data-kind": "numbers", placeholder: "Optional", "aria-describedby": id, onfocus, onblur };
  return h(
    "div.typed",
    {},
    text("Your own dice", "faces", props),
    h("small.muted", { id, "aria-live": "polite" }, wanted(viewer.view[name])),
  );
}

/** @param {number[] | null | undefined} sides */
function wanted(sides) {
  if (!sides) return "The faces, with spaces between";
  if (!sides.length) return "This throws no dice";
  if (sides.every((n) => n === sides[0])) return `Type ${sides.length} × d${sides[0]}`;
  const dice = sides.slice(0, DICE_NAMED).map((n) => `d${n}`);
  return `Type in this order: ${dice.join(", ")}${sides.length > DICE_NAMED ? ", …" : ""}`;
}
