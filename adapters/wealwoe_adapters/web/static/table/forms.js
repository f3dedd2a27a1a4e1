// Labelled fields, and reading them back as the fields of a command.

import { h } from "./dom.js";
import { title } from "./words.js";

/** @import { Child } from "./dom.js" */
/** @import { Viewer } from "./viewer.js" */
/** @typedef {Record<string, any>} Props */

/**
 * @param {string} label
 * @param {string} name dots nest it: `first.seat`. A field with an empty name is not read.
 * @param {Props} [props]
 */
export function text(label, name, props = {}) {
  const input = h("input", { name, type: "text", autocomplete: "off", maxlength: 2000, ...props });
  return h("label.field", { class: props.type !== "number" && "wide" }, h("span", {}, label), input);
}

/** @type {typeof text} */
export function number(label, name, props = {}) {
  return text(label, name, { type: "number", step: 1, "data-kind": "number", ...props });
}

/** @type {typeof text} */
export function check(label, name, props = {}) {
  return h("label.check", {}, h("input", { name, type: "checkbox", ...props }), h("span", {}, label));
}

/**
 * @param {string} label
 * @param {string} name
 * @param {(string | [string, string])[]} choices the protocol's words, or values with their labels
 * @param {Props} [props]
 */
export function select(label, name, choices, props = {}) {
  const options = choices
    .map((choice) => (typeof choice === "string" ? [choice, title(choice)] : choice))
    .map(([value, shown]) => h("option", { key: value, value }, shown));
  const control = h("select", { name, "aria-label": label, ...props }, options);
  return h("label.field.medium", {}, h("span", {}, label), control);
}

/**
 * Names as a select's choices, written as they are.
 * @param {string[]} names
 * @returns {[string, string][]}
 */
export function named(names) {
  return names.map((name) => [name, name]);
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Props} [props]
 */
export function button(label, onclick, props = {}) {
  return h("button", { type: "button", onclick: once(onclick), ...props }, label);
}

/**
 * @param {string} label
 * @param {Props} [props]
 */
export function submit(label, props = {}) {
  return h("button", { type: "submit", onclick: once(), ...props }, label);
}

/**
 * A click handler that stops the second half of a double click. By then the first command has
 * usually been answered, so it would be sent twice, or another move would lie under the pointer.
 * @param {() => unknown} [run]
 */
export function once(run) {
  return (/** @type {MouseEvent} */ event) => void (event.detail > 1 ? event.preventDefault() : run?.());
}

/**
 * A form whose work may be refused. If it is not, what was meant for that one time is cleared.
 * @param {Viewer} viewer
 * @param {string} label
 * @param {(fields: Props, pressed: string) => unknown} work gives something true once it is done
 * @param {...Child} children
 */
export function form(viewer, label, work, ...children) {
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    const element = /** @type {HTMLFormElement} */ (event.target);
    let fields;
    try {
      fields = read(element);
    } catch (error) {
      return viewer.tell(/** @type {Error} */ (error).message, true);
    }
    viewer.labels = labelsOf(element);
    const done = await work(fields, event.submitter?.dataset.does ?? "");
    viewer.labels = {};
    if (!done) return;
    for (const input of element.querySelectorAll("input")) {
      if (input.name !== "faces" && !("once" in input.dataset)) continue;
      if (input.type === "checkbox") input.checked = false;
      else input.value = "";
    }
  };
  return h("form.fields", { onsubmit, "aria-label": label }, ...children);
}

/**
 * A form whose fields are those of one command.
 * @param {Viewer} viewer
 * @param {string} label also its button's
 * @param {{ do: string, [field: string]: unknown }} command
 * @param {...Child} children
 */
export function commandForm(viewer, label, command, ...children) {
  return form(viewer, label, (fields) => viewer.send({ ...command, ...fields }), ...children, submit(label));
}

/**
 * @param {Child} summary
 * @param {...Child} children
 */
export function fold(summary, ...children) {
  return h("details", {}, h("summary", {}, summary), h("div.stack", {}, ...children));
}

/**
 * A question that stands in the page until it is answered.
 * @param {Child} words
 * @param {...Child} answers
 */
export function question(words, ...answers) {
  return h("div.advice.stack", {}, h("p", { role: "alert" }, words), h("div.row", {}, answers));
}

/**
 * What is empty or unticked is left out, unless its `data-kind` is `flag`.
 * A checkbox with a `data-item` adds it to a list.
 * @param {HTMLFormElement} element
 * @param {string} [skipped] a field not to read
 */
export function read(element, skipped) {
  /** @type {Props} */
  const fields = {};
  for (const input of /** @type {NodeListOf<HTMLInputElement>} */ (element.querySelectorAll("[name]"))) {
    if (!input.name || input.name === skipped) continue;
    const { item, entry, kind } = input.dataset;
    const typed = input.localName === "select" ? input.value : input.value.trim();
    if (input.type === "checkbox" ? !input.checked && kind !== "flag" : !typed) continue;
    const path = input.name.split(".");
    const last = path.pop() ?? "";
    const owner = path.reduce((outer, name) => (outer[name] ??= {}), fields);
    if (item !== undefined) (owner[last] ??= []).push(item);
    else if (entry !== undefined) owner[last] = { ...owner[last], [entry]: typed };
    else owner[last] = input.type === "checkbox" ? input.checked : parse(typed, kind);
  }
  return fields;
}

/**
 * What the form calls each of its fields.
 * @param {HTMLFormElement} element
 * @returns {Record<string, string>}
 */
function labelsOf(element) {
  const inputs = /** @type {NodeListOf<HTMLInputElement>} */ (element.querySelectorAll("[name]:not([data-item])"));
  const labelOf = (/** @type {Element} */ input) => input.closest("label")?.querySelector("span")?.textContent;
  return Object.fromEntries([...inputs].map((input) => [input.name, labelOf(input) ?? input.name]));
}

/**
 * @param {string} typed
 * @param {string | undefined} kind
 */
function parse(typed, kind) {
  if (kind === "number") return Number(typed);
  if (kind === "boolean") return typed === "true";
  if (kind === "lines")
    return typed
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
  if (kind !== "numbers") return typed;
  if (!/^[\d\s,;]+$/.test(typed)) throw new Error(`“${typed}” is not a list of whole numbers, such as 6 6.`);
  return typed.match(/\d+/g)?.map(Number) ?? [];
}
