// Python, off the page's thread. This file stands alone: python.js starts it from its text.

const INDEX = "https://runtime.invalid/"; // Never asked: `fetch` answers from memory.
const EMPTY_ZIP = Uint8Array.of(0x50, 0x4b, 5, 6, ...Array(18).fill(0));
const CAN_PAUSE = "Suspending" in WebAssembly; // Otherwise slow work runs to its end.
const PAUSE_EVERY = 60; // ms

/** @type {{id: number, request: string} | null} The newest request that has not been started. */
let next = null;
let newest = 0;
let wake = () => {};

/** @param {string} doing @param {number | null} share @param {number} id Of the request. */
const tell = (doing, share, id) => postMessage({ waiting: doing, share, id });

/** @param {string | Blob} runtime The whole file, or the text in its quotes. */
async function unpack(runtime) {
  const text = typeof runtime === "string" ? runtime : ((await runtime.text()).split('"').at(-2) ?? "");
  const binary = atob(text);
  const packed = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) packed[i] = binary.charCodeAt(i);
  // gzip's own checksum finds damage.
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let end = bytes.indexOf(10) + 1;
  /** @type {Map<string, Uint8Array<ArrayBuffer>>} */
  const files = new Map();
  for (const [path, size] of JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)))) {
    files.set(path, bytes.subarray(end, end + size));
    end += size;
  }
  return files;
}

/** @param {Map<string, Uint8Array<ArrayBuffer>>} files */
async function startPython(files) {
  const text = (/** @type {string} */ name) => new TextDecoder().decode(files.get(name));
  const load = (/** @type {string} */ name) =>
    import(`data:text/javascript,${encodeURIComponent(text(name))}`);
  const wasm = { headers: { "Content-Type": "application/wasm" } };
  globalThis.fetch = async (url) =>
    new Response(String(url).endsWith(".wasm") ? files.get("pyodide.asm.wasm") : EMPTY_ZIP, wasm);
  const [{ loadPyodide }, machine] = await Promise.all([load("pyodide.mjs"), load("pyodide.asm.mjs")]);
  return new Promise((resolve, reject) => {
    // Pyodide would only log this failure, and wait for ever.
    const instantiate = WebAssembly.instantiateStreaming;
    WebAssembly.instantiateStreaming = (source, imports) => {
      const instance = instantiate(source, imports);
      instance.catch(reject);
      return instance;
    };
    loadPyodide({
      indexURL: INDEX,
      createPyodideModule: machine.default,
      lockFileContents: text("pyodide-lock.json"),
      env: { PYTHONPATH: "/lib/python3.14", PYTHONDONTWRITEBYTECODE: "1" },
      fsInit(/** @type {any} */ disk) {
        for (const [path, data] of files) {
          if (!path.startsWith("/")) continue;
          disk.mkdirTree(path.slice(0, path.lastIndexOf("/")));
          disk.writeFile(path, data, { canOwn: true });
        }
      },
    }).then(resolve, reject);
  });
}

/** @param {any} python @param {any} lesson */
async function serve(python, lesson) {
  // Python waits for a promise, and meanwhile this thread can hear of a newer request.
  const pausing = python.runPython(`
from pyodide.ffi import run_sync
lambda ask: lambda doing, share: run_sync(ask(doing, share))`);
  while (true) {
    while (!next) await new Promise((resume) => (wake = () => resume(null)));
    const { id, request } = next;
    next = null;
    let paused = performance.now();
    const isWanted = (/** @type {string} */ doing, share = null) => {
      tell(doing, share, id);
      return true;
    };
    const isStillWanted = async (/** @type {string} */ doing, share = null) => {
      if (performance.now() - paused < PAUSE_EVERY) return true;
      tell(doing, share, id);
      await new Promise((resume) => setTimeout(resume));
      paused = performance.now();
      return id === newest;
    };
    try {
      const reply = CAN_PAUSE
        ? await lesson.reply.callPromising(request, pausing(isStillWanted))
        : lesson.reply(request, isWanted);
      postMessage({ id, reply });
    } catch (error) {
      console.error(error);
      postMessage({ id, failed: true });
    }
    await new Promise((resume) => setTimeout(resume)); // Of the requests made meanwhile, only the last counts.
  }
}

/** @param {{runtime: string | Blob, network: Uint8Array, view: string}} message */
async function start({ runtime, network, view }) {
  let fault = "damaged";
  try {
    const files = await unpack(runtime);
    fault = "stopped";
    postMessage({ share: 0.1 });
    const python = await startPython(files);
    postMessage({ share: 0.5 });
    python.runPython("import numpy.random");
    postMessage({ share: 0.75 });
    const lesson = python.pyimport("ffn_widget.export.runtime.answers").BrowserLesson(python.toPy(network));
    lesson.view(view);
    postMessage({ ready: true });
    await serve(python, lesson);
  } catch (error) {
    console.error(error);
    postMessage({ fault });
  }
}

addEventListener("message", ({ data }) => {
  if ("runtime" in data) return start(data);
  newest = data.id;
  next = data.request ? data : null;
  wake();
});
