// The verifier's page: takes files, has the worker check them, and draws what it says.

import { h, patch } from "../static/table/dom.js";
import { button, fold, submit } from "../static/table/forms.js";
import { felt } from "../static/table/layout.js";
import { story } from "../static/table/story.js";
import { Viewer } from "../static/table/viewer.js";
import { Engine } from "./engine.js";
import { Game } from "./game.js";
import { grounds, rollDialog } from "./ruling.js";
import { Search } from "./search.js";

const MOST_BYTES = 200_000_000;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const engine = new Engine(redraw);
/**
 * The files on show, and all that has come of them so far. A change of files makes a new one.
 * @typedef {{
 *   files: File[], refusal?: string, verdict?: import("./ruling.js").Verdict, caveat?: string,
 *   share?: number, viewer?: Viewer, search?: Search
 * }} Shown
 */
/** @type {Shown} */
let shown = { files: [] };
let checking = Promise.resolve();
let dragged = false;
let kept = false;
let drawDue = false;

/** @param {File[]} files */
function choose(files) {
  shown.viewer?.close();
  const own = (shown = { files });
  checking = checking
    .then(() => check(own))
    .catch(({ message }) => void Object.assign(own, { refusal: message, share: undefined }))
    .then(redraw);
  redraw();
}

/** @param {Iterable<File>} files */
function add(files) {
  const mark = (/** @type {File} */ file) => JSON.stringify([file.name, file.size, file.lastModified]);
  choose([...new Map([...shown.files, ...files].map((file) => [mark(file), file])).values()]);
}

/** @param {Shown} own */
async function check(own) {
  if (own !== shown || !own.files.length) return;
  if (own.files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) {
    throw new Error(`This page takes ${MOST_BYTES / 1e6} MB of files at most. “wealwoe audit” takes more.`);
  }
  const contents = await Promise.all(own.files.map(contentOf));
  const names = own.files.map(({ name }) => name);
  const { verdict, caveat, records } = await engine.ask({ ask: "check", names }, contents);
  Object.assign(own, { verdict, caveat });
  while (records && own === shown) {
    const { share, end, choices } = await engine.ask({ ask: "read" });
    own.share = share;
    redraw();
    if (!end) continue;
    own.viewer = new Viewer(/** @type {any} */ (new Game(engine, end)), redraw);
    own.search = new Search(own.viewer, engine, choices);
    return;
  }
}

/** @param {File} file */
async function contentOf(file) {
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    throw new Error(`${file.name} could not be read. If it has changed or moved, remove it and choose it again.`);
  }
}

function redraw() {
  if (drawDue) return;
  drawDue = true;
  requestAnimationFrame(() => {
    drawDue = false;
    patch(main, sketch());
    main.querySelector(/** @type {"dialog"} */ ("dialog:not([open])"))?.showModal();
  });
}

function sketch() {
  const { files, refusal, verdict, caveat, share, viewer, search } = shown;
  const trouble = engine.broken || refusal;
  const working = !trouble && (!engine.isReady || (files.length > 0 && !verdict));
  return [
    chooser(),
    trouble && h("p.banner.alarm", { role: "alert" }, trouble),
    working && meter(engine.progress),
    h("p.unseen", { role: "status" }, verdict?.headline),
    verdict &&
      h(
        "section.ruling.panel.stack",
        { "aria-label": "Verdict", "data-tone": verdict.tone },
        h("h2", {}, verdict.headline),
        caveat && h("p.banner", {}, caveat),
        grounds(verdict, redraw, viewer),
      ),
    share !== undefined && meter({ text: "Finding the rolls…", share }),
    search?.sketch(),
    viewer && [h("h2", {}, `Replay: ${viewer.shown.state.title}`), felt(viewer, true), story(viewer), rollDialog(viewer)],
    viewer?.notice &&
      h(
        "div.notice.refusal.line",
        { role: "alert" },
        viewer.notice.text,
        button("OK", () => viewer.tell(null)),
      ),
  ];
}

/** @param {{ text: string, share?: number }} progress */
function meter({ text, share }) {
  // With no value at all, a bar shows that work goes on.
  const bar = share === undefined ? { key: "unknown" } : { value: share };
  return h("label.meter", {}, h("span.muted", {}, text), h("progress", bar));
}

function chooser() {
  const { files } = shown;
  const onchange = (/** @type {Event} */ { target }) => {
    const input = /** @type {HTMLInputElement} */ (target);
    add(input.files ?? []);
    input.value = "";
  };
  const pick = () => main.querySelector("input")?.click();
  const paste = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    add([new File([form.pasted.value], "Pasted text")]);
    form.reset();
  };
  const listed = (/** @type {File} */ file) => {
    const remove = () => choose(files.filter((other) => other !== file));
    const props = { class: "quiet", "aria-label": `Remove ${file.name}` };
    return h("li.line", {}, h("bdi", {}, file.name), button("Remove", remove, props));
  };
  return h(
    "section.panel.stack.drop",
    { "aria-label": "Files", class: dragged && "over" },
    // It names no file types, since a phone would grey out a .wwlog.
    h("input", { type: "file", multiple: true, hidden: true, onchange }),
    files.length
      ? h("ul", {}, files.map(listed))
      : h("p", {}, "Choose or drop an evidence file or a log. Add other players' files to check them all together."),
    button(files.length ? "Add more files" : "Choose files", pick, { class: !files.length && "primary" }),
    fold(
      "Paste receipts from a chat",
      h(
        "form.stack",
        { onsubmit: paste },
        h("label.field", {}, h("span", {}, "Receipts"), h("textarea", { name: "pasted", rows: 3, required: true })),
        submit("Add them"),
      ),
    ),
    engine.isReady &&
      h("p.muted", {}, kept ? "Saved on this device: it opens offline too." : "While it is open, it needs no connection."),
  );
}

/** Only once all is loaded, so that the browser's cache saves a second download. */
async function keepOffline() {
  await engine.started;
  await navigator.serviceWorker.register("offline.js");
  await navigator.serviceWorker.ready;
  kept = true;
  redraw();
}

for (const name of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(name, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    dragged = name === "dragover";
    if (name === "drop") add(event.dataTransfer.files);
    redraw();
  });
}
keepOffline().catch(() => {}); // plain http and private windows allow none, and the page says what holds
redraw();
