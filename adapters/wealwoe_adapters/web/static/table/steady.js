// Keeps the viewer's place through a redraw: what is under their finger, and where their keyboard is.

/** @import { Viewer } from "./viewer.js" */

/**
 * @param {ShadowRoot} root
 * @param {Viewer | undefined} viewer
 * @param {() => void} draw
 */
export function steady(root, viewer, draw) {
  const around = [...ancestors(root.activeElement)];
  const anchor = anchorIn(root);
  const top = anchor?.getBoundingClientRect().top ?? 0;
  draw();
  if (anchor?.offsetParent) scrollerOf(anchor)?.scrollBy(0, anchor.getBoundingClientRect().top - top);
  // A button that was pressed has often gone. The keyboard carries on from where it stood.
  if (!root.activeElement) {
    around.find((near) => near.isConnected && near.hasAttribute("tabindex"))?.focus({ preventScroll: true });
  }
  if (viewer?.spotlight) light(root, viewer, viewer.spotlight);
}

/**
 * On a phone the forms are a screen away from the dice, so a new roll is brought into sight.
 * @param {ShadowRoot} root
 * @param {Viewer} viewer
 * @param {NonNullable<Viewer["spotlight"]>} spotlight
 */
function light(root, viewer, { roll, seq, focus }) {
  if (viewer.client.seq < seq || viewer.past) return;
  const own = root.querySelector(`[data-roll="${roll}"]`);
  const card = /** @type {HTMLElement | null} */ (own?.closest(".card.group") ?? own);
  card?.scrollIntoView({ block: "nearest" });
  if (focus && card?.matches(".mine")) card.focus({ preventScroll: true });
  if (!focus || !viewer.state.throws.some((pending) => pending.roll === roll)) viewer.spotlight = null;
  // While its dice are in the air it is followed once more, and no longer.
  else viewer.spotlight = { roll, seq: viewer.client.seq + 1, focus };
}

/**
 * What must not move on the screen: the field being typed in, or else the roll being played.
 * @param {ShadowRoot} root
 */
function anchorIn(root) {
  return [".field :focus", ".card.open:focus-within", ".card.mine"]
    .flatMap((selector) => [.../** @type {NodeListOf<HTMLElement>} */ (root.querySelectorAll(selector))])
    .find((element) => {
      const { top, bottom } = element.getBoundingClientRect();
      return bottom > 0 && top < innerHeight;
    });
}

/** @param {Element} element */
function scrollerOf(element) {
  const scrolls = (/** @type {Element} */ near) =>
    near.scrollHeight > near.clientHeight && /auto|scroll/.test(getComputedStyle(near).overflowY);
  return [...ancestors(element)].find(scrolls) ?? document.scrollingElement;
}

/**
 * Outwards, through shadow roots too.
 * @param {Element | null} element
 * @returns {Generator<HTMLElement>}
 */
function* ancestors(element) {
  const parent = element?.parentNode;
  const near = parent instanceof ShadowRoot ? parent.host : parent;
  if (!(near instanceof HTMLElement)) return;
  yield near;
  yield* ancestors(near);
}
