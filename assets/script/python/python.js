// Python in the browser: loading the runtime file, and talking to worker.js.

/** @import { Blocks } from "../transport/blocks.js" */
/** @import { Reply, Request, Status } from "../common/types.js" */
import { element, pause } from "../common/dom.js";
import { _ } from "../common/language.js";

const PATIENCE = 250; // ms until a request counts as slow, and a newer one may take its place
const EMPTY_MODULE = Uint8Array.of(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);

/**
 * @typedef {object} Runtime From export/contents.py.
 * @property {string} file
 * @property {number} size
 * @property {string} worker The text of worker.js.
 * @property {string | null} network The block that holds a teacher's.
 */

/** @typedef {{id: number, request: string, asker: object, status: Status, done: Promise<Reply>, finish: (reply: Reply) => void}} Job */

/** @param {string} fault @param {string} file */
function explained(fault, file) {
  if (fault === "missing") return _("The file %(file)s could not be loaded from beside this page.", { file });
  if (fault === "damaged") return _("The file %(file)s beside this page is damaged.", { file });
  if (fault === "forbidden") return _("This browser or course site forbids WebAssembly.");
  return _("This browser or course site did not let it run.");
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
  /** @type {Set<() => void>} */
  onChange = new Set();
  /** @type {Worker | undefined} */
  #worker;
  #count = 0;
  /** @type {Job | null} The one that the worker has. */
  #job = null;

  /** @param {Runtime} runtime @param {string} folder The address of its file's. @param {Blocks} blocks */
  constructor(runtime, folder, blocks) {
    this.runtime = runtime;
    this.folder = folder;
    this.blocks = blocks;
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
    const [runtime, network] = await Promise.all([this.#load(), this.#network()]);
    if (runtime === null || network === null) return this.#fail("missing");
    this.#progress({ waiting: _("Starting Python"), share: 0 });
    try {
      // From file://, Chromium starts a module worker from no other kind of address.
      const source = encodeURIComponent(this.runtime.worker);
      this.#worker = new Worker(`data:text/javascript,${source}`, { type: "module" });
    } catch {
      return this.#fail("stopped");
    }
    this.#worker.onerror = () => this.#fail("stopped");
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.postMessage({ runtime, network, view });
  }

  #network() {
    const { network } = this.runtime;
    return network ? this.blocks.open(network, (_, bytes) => bytes).catch(() => null) : new Uint8Array();
  }

  #load() {
    const [file, { size }] = [this.folder + this.runtime.file, this.runtime];
    const waiting = _("Loading Python (%(size)s MB)", { size: Math.round(size / 1e6) });
    const tell = (/** @type {number | null} */ share) => this.#progress({ waiting, share });
    tell(null);
    if (!origin.startsWith("http")) return byScript(file);
    return byFetch(file, size, tell).catch(() => byScript(file));
  }

  /** @param {Status} status */
  #progress(status) {
    this.status = status;
    for (const listener of this.onChange) listener();
  }

  /** @param {string} fault */
  #fail(fault) {
    this.#worker?.terminate();
    this.state = "failed";
    this.whyFailed = explained(fault, this.runtime.file);
    this.#job?.finish({});
    this.#progress({});
  }

  /** @param {Status & {fault?: string, ready?: boolean, failed?: boolean, id?: number, reply?: string}} message */
  #hear({ fault, ready, failed, id, reply, ...status }) {
    if (fault) return this.#fail(fault);
    if (ready) this.state = "ready";
    if (ready || this.state === "starting")
      return this.#progress(ready ? {} : { ...status, waiting: _("Starting Python") });
    if (!this.#job || id !== this.#job.id) return;
    if (failed) this.#job.finish({ problem: _("Something went wrong in Python, so nothing has changed.") });
    else if (reply) this.#job.finish(JSON.parse(reply));
    else this.#job.status = status;
  }

  /**
   * As with a server, a slow request gets `waiting`, and is asked again.
   * @param {Request} asked @param {object} asker Its newer request replaces its older one, and waits for anyone else's.
   * @returns {Promise<Reply>}
   */
  async ask(asked, asker) {
    const request = JSON.stringify(asked);
    if (this.#job?.request !== request) this.cancel(asker);
    const job = this.#job ?? this.#begin(request, asker);
    const reply = await Promise.race([job.done, pause(PATIENCE)]);
    if (!reply || job.request !== request) return { waiting: _("Computing"), retry: 0, ...job.status };
    const parts = reply.parts?.map((/** @type {string} */ part) => JSON.parse(part));
    return { ...reply, parts };
  }

  /** @param {string} request @param {object} asker */
  #begin(request, asker) {
    let finish = (/** @type {Reply} */ _) => {};
    const done = new Promise((resolve) => {
      finish = (reply) => {
        this.#job = null;
        resolve(reply);
      };
    });
    this.#job = { id: ++this.#count, request, asker, status: {}, done, finish };
    this.#worker?.postMessage({ id: this.#count, request });
    return this.#job;
  }

  /** @param {object} asker */
  cancel(asker) {
    if (this.#job?.asker !== asker) return;
    this.#worker?.postMessage({ id: ++this.#count });
    this.#job = null;
  }
}
