/// <reference lib="dom" />

import type { ElementEvents } from "./static/types.js";
import type { WealwoeTable } from "./static/wealwoe-table.js";

export { WealwoeTable } from "./static/wealwoe-table.js";

declare global {
  interface HTMLElementTagNameMap {
    "wealwoe-table": WealwoeTable;
  }
  // They bubble, so any element, the document or the window may hear them.
  interface GlobalEventHandlersEventMap extends ElementEvents {}
}
