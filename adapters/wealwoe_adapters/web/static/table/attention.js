// Calls a player back to a hidden tab when the table waits on them: a chime, and a notification.

import { check } from "./forms.js";
import { awaited } from "./status.js";

/** @import { TableClient } from "../client.js" */

const KEY = "wealwoe alerts";

export class Attention {
  #wanted = false;
  #due = false;
  /** @type {Notification | undefined} */
  #note;

  /** @param {TableClient} client */
  constructor(client) {
    tolerate(() => (this.#wanted = localStorage.getItem(KEY) === "on"));
    // Not while drawing: a hidden tab draws nothing.
    client.addEventListener("change", () => {
      const due = !!client.state && awaited(client.state).has(client.seat ?? "");
      if (due && !this.#due && this.#wanted && document.hidden) this.#call(client);
      if (!due) this.#note?.close();
      this.#due = due;
    });
  }

  box() {
    const onchange = (/** @type {Event} */ { target }) => {
      this.#wanted = /** @type {HTMLInputElement} */ (target).checked;
      tolerate(() => localStorage.setItem(KEY, this.#wanted ? "on" : "off"));
      if (!this.#wanted) return;
      tolerate(chime);
      tolerate(() => Notification.requestPermission());
    };
    return check("Alert me to my move when this tab is hidden", "", { checked: this.#wanted, onchange });
  }

  /** @param {TableClient} client */
  #call({ seat, table }) {
    tolerate(chime);
    tolerate(() => {
      this.#note = new Notification("Your move", { body: `The table is waiting on ${seat}.`, tag: table });
      this.#note.onclick = () => window.focus();
    });
  }
}

function chime() {
  const sound = new AudioContext();
  const [tone, volume] = [new OscillatorNode(sound, { frequency: 880 }), new GainNode(sound)];
  volume.gain.setValueAtTime(0.2, 0).exponentialRampToValueAtTime(0.001, 0.6);
  tone.connect(volume).connect(sound.destination);
  tone.onended = () => sound.close();
  tone.start();
  tone.stop(0.6);
}

/**
 * Storage, sound and notifications may each be missing or denied. The others still serve.
 * @param {() => unknown} work
 */
function tolerate(work) {
  try {
    work();
  } catch {}
}
