// Ways to work in a frame whose sandbox allows little. Owlbear does not say what its own allows.

import { h } from "../table/dom.js";
import { offer } from "../table/files.js";
import { button } from "../table/forms.js";

/**
 * Without `allow-forms`, a browser drops a form before its handler has run. No form here goes
 * anywhere, so the handler is called by hand. Enter in a field comes as a click too.
 * @param {MouseEvent} event
 */
export function submitByHand(event) {
  const submitter = event.composedPath().find((node) => node instanceof HTMLButtonElement);
  if (event.defaultPrevented || submitter?.type !== "submit" || !submitter.form) return;
  event.preventDefault();
  if (!submitter.formNoValidate && !submitter.form.reportValidity()) return;
  submitter.form.dispatchEvent(new SubmitEvent("submit", { submitter, bubbles: true, cancelable: true }));
}

/**
 * Without `allow-downloads`, a file is dropped and the page is not told. A new tab may be outside the sandbox.
 * @param {File} file
 * @param {(work: () => void) => unknown} attempt
 * @param {() => void} dismiss
 */
export function secondChance(file, attempt, dismiss) {
  const again = () => {
    const tab = /** @type {typeof window | null} */ (open());
    if (!tab) throw new Error("This frame may not open a tab. Open “Your own link”, under Seats, and save what you can from there.");
    tab.document.body.textContent = `Saving ${file.name}. You can then close this tab.`;
    offer(file, tab);
  };
  return h(
    "div.panel.stack.second-chance",
    { role: "status" },
    h("p", {}, `Owlbear Rodeo may block downloads. Did ${file.name} arrive?`),
    h("div.row", {}, button("No: save it from a new tab", () => attempt(again)), button("Yes", dismiss)),
  );
}
