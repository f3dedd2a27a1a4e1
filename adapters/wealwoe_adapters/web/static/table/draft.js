// The one state behind every form that makes a roll. It outlives the fields that show it, so a
// change of rules or a closed fold can neither drop a secret nor keep a stale choice unseen.

/** @typedef {{ do: string, [field: string]: any }} Order a command, as a form builds it */
/**
 * How long a value lasts: for one roll, until somebody else is to roll, or until it is changed.
 * @typedef {"roll" | "roller" | "table"} Life
 */

export class Draft {
  /** @type {Map<string, { value: any, life: Life, used: boolean }>} */
  #fields = new Map();
  #redraw;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
  }

  /** @param {string} key */
  get(key) {
    return this.#fields.get(key)?.value;
  }

  /**
   * Whether a field has been set since the last roll.
   * @param {string} key
   */
  isFresh(key) {
    return this.#fields.get(key)?.used === false;
  }

  /**
   * @param {string} key
   * @param {unknown} value
   * @param {Life} life
   */
  set(key, value, life = "table") {
    this.#fields.set(key, { value, life, used: false });
    this.#redraw();
  }

  /**
   * The props that tie a field to the draft. It is a checkbox if `usual` is true or false.
   * @param {string} key
   * @param {Life} life
   * @param {string | boolean} usual
   */
  bind(key, life, usual = "") {
    const prop = typeof usual === "boolean" ? "checked" : "value";
    const oninput = (/** @type {Event} */ { target }) =>
      this.set(key, /** @type {HTMLInputElement} */ (target)[prop], life);
    return { [prop]: this.get(key) ?? usual, oninput };
  }

  /**
   * A roll is being made from the fields whose keys start so.
   * @param {string} form
   * @returns {() => void} to call once it is accepted. What was set meanwhile is for the next roll.
   */
  rolling(form) {
    const sent = [...this.#fields].filter(([key]) => key.startsWith(form) || key === "hidden");
    return () => {
      for (const [key, field] of sent) {
        field.used = true;
        if (field.life === "roll" && this.#fields.get(key) === field) this.#fields.delete(key);
      }
      this.#redraw();
    };
  }

  /**
   * Somebody else is to roll. What the last roller used goes, and what was set since stays.
   * @param {(key: string) => boolean} concerns
   */
  newRoller(concerns) {
    for (const [key, { life, used }] of this.#fields) {
      if (life === "roller" && used && concerns(key)) this.#fields.delete(key);
    }
  }

  /**
   * Every command that the page sends passes through here, so no way of rolling can forget a secret.
   * @param {Order} order
   * @returns {Order}
   */
  conceal(order) {
    const hidden = this.get("hidden") && { hidden: true };
    const { dc, ...rest } = order;
    switch (order.do) {
      case "contest":
        return { ...order, first: { ...order.first, ...hidden }, second: { ...order.second, ...hidden } };
      case "roll":
      case "call":
      case "dice":
      case "damage":
        return { ...(this.get("hidden_dc") && dc != null ? { ...rest, hidden_dc: dc } : order), ...hidden };
      case "tick":
      case "travel":
      case "encounter-check":
      case "encounter":
        return { ...order, ...hidden };
      default:
        return order;
    }
  }
}
