// The page's end of the worker.

export class Engine {
  /** What the worker is doing, and how much of that is done. @type {{ text: string, share?: number }} */
  progress = { text: "Loading the rules…" };
  /** Why it cannot run, if so. */
  broken = "";
  isReady = false;
  #worker;
  #asked = 0;
  /** @type {Map<number, (answer: any) => void>} */
  #waiting = new Map();

  /** @param {() => void} changed */
  constructor(changed) {
    // A worker made from a blob is bound by the page's content security policy. One from a URL is not.
    const source = `import ${JSON.stringify(new URL("worker.js", import.meta.url))};`;
    this.#worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), { type: "module" });
    const fail = (/** @type {string} */ cause) => {
      this.broken = `The verifier could not start (${cause}). Reload to try again.`;
      changed();
    };
    this.#worker.onerror = ({ message }) => fail(message ?? "a file is missing");
    this.#worker.onmessage = ({ data }) => {
      if ("broken" in data) return fail(data.broken);
      if (data.id) {
        this.#waiting.get(data.id)?.(data.answer);
        return void this.#waiting.delete(data.id);
      }
      this.progress = data.progress ?? this.progress;
      this.isReady ||= !!data.ready;
      changed();
    };
    this.started = new Promise((resolve) =>
      this.#worker.addEventListener("message", ({ data }) => data.ready && resolve(true)),
    );
  }

  /**
   * case.py has the questions. A refusal is thrown.
   * @param {{ ask: string, [field: string]: unknown }} question
   * @param {Uint8Array[]} [contents]
   * @returns {Promise<any>}
   */
  async ask(question, contents = []) {
    const id = ++this.#asked;
    const transfer = contents.map(({ buffer }) => buffer);
    this.#worker.postMessage({ id, question, contents }, transfer);
    const answer = await new Promise((resolve) => this.#waiting.set(id, resolve));
    if (answer.error) throw new Error(answer.error);
    return answer;
  }
}
