// Mending mistakes. Each form names its target, shows it, and holds it while the GM types.

import { h } from "./dom.js";
import { button, check, commandForm, form, number, select, submit, text } from "./forms.js";

/** @import { Viewer } from "./viewer.js" */
/** @import { Child } from "./dom.js" */
/** @typedef {{ id: number, name: string }} Target a roll or a record */

const reason = () => text("Reason", "reason", { required: true, "data-once": true });

/** @param {Viewer} viewer */
export function corrections(viewer) {
  const { open, results, weal } = viewer.state;
  return [
    h("p.muted", {}, "Each correction stays in the log, with its reason."),
    undo(viewer),
    onRoll(
      viewer,
      "Amend the roll",
      "amend",
      [...open, ...results],
      "can no longer be amended",
      number("New DC", "dc", { "data-once": true }),
      number("New modifier", "modifier", { "data-once": true }),
    ),
    open.filter((roll) => roll.phase === "called" && roll.helpers?.length).map((roll) => helpers(viewer, roll)),
    onRoll(viewer, "Cancel the roll", "cancel", open, "is no longer open"),
    commandForm(
      viewer,
      "Set the pools",
      { do: "adjust" },
      number("Weal", "weal", { required: true, min: 0, max: 10, placeholder: weal }),
      reason(),
    ),
    h("div.row", {}, standingIn(viewer)),
  ];
}

/** @param {Viewer} viewer */
function undo(viewer) {
  const record = viewer.state.undo;
  const lines = viewer.client.story.find((told) => told.record.seq === record)?.lines ?? [];
  const now = record
    ? { id: record, name: `record ${record}${lines.length ? `: ${lines.join(" ")}` : "."}` }
    : null;
  const aim = new Aim(viewer, "Undo", now);
  const stale = aim.target?.id !== now?.id && "That is no longer the last command.";
  const shown = h("p.target", {}, `Takes back ${aim.target?.name}`);
  return aim.form("Undo the last command", stale, (id) => ({ do: "undo", record: id }), shown);
}

/**
 * @param {Viewer} viewer
 * @param {string} label
 * @param {string} command
 * @param {{ roll: number, as: string, label: string }[]} rolls
 * @param {string} gone what to say of a roll that has left `rolls`
 * @param {...Child} fields
 */
function onRoll(viewer, label, command, rolls, gone, ...fields) {
  const targets = rolls
    .map((roll) => ({ id: roll.roll, name: `#${roll.roll} ${roll.as} ${roll.label}`.trim() }))
    .sort((a, b) => b.id - a.id);
  const aim = new Aim(viewer, label, targets[0]);
  const { target } = aim;
  if (!target) return null;
  const stale = !targets.some(({ id }) => id === target.id) && `Roll ${target.id} ${gone}.`;
  if (stale) targets.push(target);
  const oninput = (/** @type {Event} */ event) =>
    aim.choose(targets[/** @type {HTMLSelectElement} */ (event.target).selectedIndex]);
  const choices = targets.map(({ id, name }) => /** @type {[string, string]} */ ([`${id}`, name]));
  return aim.form(
    label,
    stale,
    (id) => ({ do: command, roll: id }),
    h("div.whole", {}, select("Roll", "", choices, { value: `${target.id}`, oninput })),
    fields,
  );
}

/** A form's target. It follows the table until the GM turns to the form, and then stays. */
class Aim {
  #viewer;
  #label;
  #name;

  /**
   * @param {Viewer} viewer
   * @param {string} label
   * @param {Target | null | undefined} latest
   */
  constructor(viewer, label, latest) {
    this.#viewer = viewer;
    this.#label = label;
    this.#name = `aim ${label}`;
    /** @type {Target | null | undefined} */
    this.target = viewer.view[this.#name]?.target ?? latest;
  }

  /** @param {Target | null | undefined} target */
  choose(target) {
    this.target = target;
    this.#viewer.show(this.#name, { target, meant: true });
  }

  release() {
    this.#viewer.show(this.#name, null);
  }

  /**
   * @param {string} action what its button says
   * @param {string | false} stale why the target can no longer be acted on
   * @param {(id: number) => import("./draft.js").Order} order
   * @param {...Child} children
   */
  form(action, stale, order, ...children) {
    const [viewer, { target }] = [this.#viewer, this];
    if (!target) return null;
    const work = async (/** @type {object} */ fields) => {
      if (stale) return viewer.tell(`${stale} Nothing was changed.`, true);
      const sent = await viewer.send({ ...order(target.id), ...fields });
      if (sent) this.release();
      return sent;
    };
    const holding = {
      onfocusin: () => (viewer.view[this.#name] ??= { target }),
      oninput: () => viewer.view[this.#name]?.meant || this.choose(target),
      // Merely passing through the form holds nothing.
      onfocusout: (/** @type {FocusEvent} */ { currentTarget, relatedTarget }) => {
        const within = /** @type {Node} */ (currentTarget).contains(/** @type {Node | null} */ (relatedTarget));
        if (!within && !viewer.view[this.#name]?.meant) this.release();
      },
    };
    const warning = h(
      "div.whole.line.bad",
      { role: "status" },
      stale && [h("p", {}, `⚠ ${stale}`), button("Start again", () => this.release(), { class: "quiet" })],
    );
    return h(
      "div.aimed",
      holding,
      form(viewer, this.#label, work, children, warning, reason(), submit(action)),
    );
  }
}

/**
 * @param {Viewer} viewer
 * @param {import("../types.js").OpenRoll} roll
 */
function helpers(viewer, { roll, helpers = [] }) {
  const boxes = helpers.map((seat) => check(seat, "helpers", { "data-item": seat, checked: true }));
  const order = { do: "amend", roll, helpers: [] };
  return h(
    "div.aimed",
    { key: `${roll} ${helpers}` },
    commandForm(viewer, `Amend the helpers of #${roll}`, order, h("div.row", {}, boxes), reason()),
  );
}

/** @param {Viewer} viewer */
function standingIn(viewer) {
  return viewer.state.open
    .flatMap((roll) =>
      roll.waiting_on.filter((seat) => seat !== viewer.seat).map((seat) => standIn(roll, seat)),
    )
    .map(
      (move) =>
        move &&
        button(`#${move.roll}: ${move.do} for ${move.for}`, () => viewer.send(move), {
          key: JSON.stringify(move),
          class: "fresh",
        }),
    );
}

/**
 * The move that the GM may make for a player who is not away, if there is one.
 * @param {import("../types.js").OpenRoll} roll
 * @param {string} seat
 */
export function standIn({ roll, phase, waiting_on_you: choice }, seat) {
  const move = phase === "called" ? "throw" : phase === "adding" ? "pass" : null;
  return move && choice ? { do: move, roll, for: seat } : null;
}
