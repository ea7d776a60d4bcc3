// Python in the browser: loading the runtime file, and talking to worker.js.

/** @import { Reply, Request, Status } from "./types.js" */
import { element, find, pause } from "./dom.js";

const PATIENCE = 250; // ms until a request counts as slow, and a newer one may take its place
const EMPTY_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

/** @param {string} fault @param {string} file */
function explained(fault, file) {
  if (fault === "missing") return `the file ${file} could not be loaded from beside this page`;
  if (fault === "damaged") return `the file ${file} beside this page is damaged`;
  if (fault === "forbidden") return "this browser or course site forbids WebAssembly";
  return "this browser or course site did not let it run";
}

/** Only `fetch` can tell its progress. @param {string} file @param {number} size @param {(share: number) => void} tell */
async function byFetch(file, size, tell) {
  const response = await fetch(file);
  if (!response.ok || !response.body) return null;
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, controller) {
      received += chunk.length;
      tell(Math.min(1, received / size));
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).blob();
}

/** Only a script can be loaded from file://, or in a sandbox. @param {string} src @returns {Promise<string | null>} */
function byScript(src) {
  return new Promise((resolve) => {
    Object.assign(globalThis, { ffnRuntime: resolve });
    const script = element("script", { src, onload: () => resolve(""), onerror: () => resolve(null) });
    document.head.append(script);
  });
}

export class Python {
  /** @type {"" | "starting" | "ready" | "failed"} */
  state = "";
  /** @type {Status} How the start is going. */
  status = {};
  whyFailed = "";
  onChange = () => {};
  /** @type {Worker | undefined} */
  #worker;
  #count = 0;
  /** @type {{id: number, request: string, status: Status, done: Promise<Reply>, finish: (reply: Reply) => void} | null} */
  #job = null;

  /** @param {{file: string, size: number}} runtime */
  constructor(runtime) {
    this.runtime = runtime;
  }

  /** @param {string} view The one that will be asked for first. */
  async start(view) {
    if (this.state) return;
    this.state = "starting";
    try {
      new WebAssembly.Module(EMPTY_MODULE);
    } catch {
      return this.#fail("forbidden");
    }
    const runtime = await this.#load();
    if (runtime === null) return this.#fail("missing");
    this.#progress({ waiting: "Starting Python", share: 0 });
    try {
      // From file://, Chromium starts a module worker from no other kind of address.
      const source = encodeURIComponent(find(document, "#worker").textContent);
      this.#worker = new Worker(`data:text/javascript,${source}`, { type: "module" });
    } catch {
      return this.#fail("stopped");
    }
    this.#worker.onerror = () => this.#fail("stopped");
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.postMessage({ runtime, view });
  }

  #load() {
    const { file, size } = this.runtime;
    const tell = (/** @type {number | null} */ share) =>
      this.#progress({ waiting: `Loading Python (${Math.round(size / 1e6)} MB)`, share });
    tell(null);
    if (!origin.startsWith("http")) return byScript(file);
    return byFetch(file, size, tell).catch(() => byScript(file));
  }

  /** @param {Status} status */
  #progress(status) {
    this.status = status;
    this.onChange();
  }

  /** @param {string} fault */
  #fail(fault) {
    this.#worker?.terminate();
    this.state = "failed";
    this.whyFailed = explained(fault, this.runtime.file);
    this.#job?.finish({});
    this.#progress({});
  }

  /** @param {Status & {fault?: string, ready?: boolean, id?: number, reply?: string}} message */
  #hear({ fault, ready, id, reply, ...status }) {
    if (fault) return this.#fail(fault);
    if (ready) this.state = "ready";
    if (ready || this.state === "starting") return this.#progress(status);
    if (!this.#job || id !== this.#job.id) return;
    if (reply) this.#job.finish(JSON.parse(reply));
    else this.#job.status = status;
  }

  /** As with a server, a slow request gets `waiting`, and is asked again. @param {Request} asked @returns {Promise<Reply>} */
  async ask(asked) {
    const request = JSON.stringify(asked);
    if (this.#job?.request !== request) {
      let finish = (/** @type {Reply} */ _) => {};
      const done = new Promise((resolve) => {
        finish = resolve;
      });
      this.#job = { id: ++this.#count, request, status: { waiting: "Computing" }, done, finish };
      this.#worker?.postMessage({ id: this.#count, request });
    }
    const job = this.#job;
    const reply = await Promise.race([job.done, pause(PATIENCE)]);
    if (!reply) return { ...job.status, retry: 0 };
    this.#job = null;
    const parts = reply.parts?.map((/** @type {string} */ part) => JSON.parse(part));
    return { ...reply, parts };
  }

  cancel() {
    if (this.#job) this.#worker?.postMessage({ id: ++this.#count });
    this.#job = null;
  }
}
