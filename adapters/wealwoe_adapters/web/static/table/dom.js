// Describes elements, and updates the page to match. Text only ever becomes a text node.
// What has not changed is left alone, so focus, typing and animations outlive an update.

/** @typedef {{ tag: string, props: Record<string, any>, children: Child[] }} Sketch */
/** @typedef {Sketch | string | number | boolean | null | undefined | Children} Child */
/** @typedef {Child[]} Children */

const SVG = new Set(["svg", "g", "path", "circle", "text"]);
const LIVE = new Set(["value", "checked"]);

/** @type {WeakMap<Node, { key: string, props: Record<string, any> }>} */
const drawn = new WeakMap();

/**
 * @param {string} name a tag, and its classes after dots: `button.primary`
 * @param {Record<string, any>} [props] attributes, `on…` handlers, and a `key` for a list's item
 * @param {...Child} children
 * @returns {Sketch}
 */
export function h(name, props = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const all = [classes, props.class].flat().filter(Boolean).join(" ");
  return { tag, props: { ...props, class: all || undefined }, children };
}

/**
 * @param {Element | ShadowRoot} parent
 * @param {Child[]} children
 */
export function patch(parent, children) {
  const wanted = new Map(keyed(children, ""));
  /** @type {Map<string, ChildNode>} */
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const key = drawn.get(node)?.key ?? "";
    if (wanted.has(key)) kept.set(key, node);
    else node.remove();
  }
  let next = parent.firstChild;
  for (const [key, child] of wanted) {
    const node = kept.get(key) ?? create(child);
    if (typeof child !== "string") update(/** @type {HTMLElement} */ (node), child);
    else if (node.nodeValue !== child) node.nodeValue = child;
    drawn.set(node, { key, props: typeof child === "string" ? {} : child.props });
    // Moving a node drops its focus and a press that has begun on it, so the others move instead.
    if (node === next || (kept.has(key) && isInUse(node))) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {Node} node */
function isInUse(node) {
  return node instanceof Element && node.matches(":focus-within, :active");
}

/**
 * A child with no `key` is known by its place, and one that is left out still holds its place.
 * @param {Child[]} children
 * @param {string} path
 * @returns {Generator<[string, Sketch | string]>}
 */
function* keyed(children, path) {
  for (const [place, child] of children.entries()) {
    if (Array.isArray(child)) yield* keyed(child, `${path}${place}/`);
    else if (typeof child === "string" || typeof child === "number") yield [`${path}${place}`, `${child}`];
    else if (child && child !== true) {
      const { key } = child.props;
      yield [`${path}${key === undefined ? place : `#${key}`} ${child.tag}`, child];
    }
  }
}

/** @param {Sketch | string} child */
function create(child) {
  if (typeof child === "string") return document.createTextNode(child);
  if (SVG.has(child.tag)) return document.createElementNS("http://www.w3.org/2000/svg", child.tag);
  return document.createElement(child.tag);
}

/**
 * @param {HTMLElement} element
 * @param {Sketch} sketch
 */
function update(element, { props, children }) {
  const before = drawn.get(element)?.props ?? {};
  // Children first: a select's value needs its options.
  patch(element, children);
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    if (value === before[name] || name === "key") continue;
    // A half-typed number, such as "-", reads as empty: writing that back would erase it.
    if (LIVE.has(name) && Reflect.get(element, name) === value) continue;
    // Some events, such as focusin, have no property of their own.
    if (name.startsWith("on") && !(name in element)) {
      element.addEventListener(name.slice(2), (event) => Reflect.get(element, name)?.(event));
    }
    if (name.startsWith("on") || LIVE.has(name)) Object.assign(element, { [name]: value ?? null });
    else if (name === "style") element.style.cssText = value ?? "";
    else if (name.startsWith("aria-") && typeof value === "boolean") element.setAttribute(name, `${value}`);
    else if (value === undefined || value === null || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
}
