// The GM's form for changing the table's rules and options.

import { CHOICES } from "../vocabulary.js";
import { h } from "./dom.js";
import { check, form, select, submit, text } from "./forms.js";
import { title } from "./words.js";

/** @import { Viewer } from "./viewer.js" */

/**
 * The field for whose notation a table reads.
 * @param {string} none the value for nobody's
 * @param {string} [value]
 */
export function dialectField(none, value) {
  const owned = CHOICES.Dialect.map((dialect) => /** @type {[string, string]} */ ([dialect, `${title(dialect)}'s`]));
  return select("Whose dice notation", "options.dialect", [[none, "Anyone's: ask when unclear"], ...owned], { value });
}

/** @param {Viewer} viewer */
export function optionsForm(viewer) {
  const { rules } = viewer.state;
  const options = { ...viewer.state.options, dialect: viewer.state.options.dialect ?? "none" };
  const choices = viewer.rules.map(({ id, title }) => /** @type {[string, string]} */ ([id, title]));
  /** Only what differs is named, so that new rules can bring their own options. @type {Parameters<typeof form>[2]} */
  const work = ({ rules: chosen, options: given }) => {
    const changes = Object.entries(given).filter(
      ([name, value]) => `${value}` !== `${Reflect.get(options, name) ?? false}`,
    );
    const newRules = chosen !== rules && { rules: chosen };
    if (!changes.length && !newRules) return viewer.tell("The table already plays so.");
    return viewer.send({ do: "set-options", ...newRules, options: Object.fromEntries(changes) });
  };
  return form(
    viewer,
    "Change the rules",
    work,
    select("The table's rules", "rules", choices, { value: rules }),
    h(
      "div.whole",
      {},
      viewer.switches.map(({ name, label }) =>
        check(label, `options.${name}`, { checked: Reflect.get(options, name), "data-kind": "flag" }),
      ),
    ),
    text("The chain of target dice", "options.chain", {
      "data-kind": "numbers",
      required: true,
      value: options.chain.join(" "),
    }),
    dialectField("none", options.dialect),
    h("p.muted", {}, "Earlier results keep the options that they were made under."),
    submit("Change the rules"),
  );
}
