// The worker that holds Python. The page hands it every file, so it never uses the network.
import { loadPyodide, type PyodideAPI } from "pyodide";
// Bundled, since WebKit lets a data: worker import nothing.
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { type Bytes, damaged, entries, gunzip } from "./archive";
import { TOO_OLD } from "./browser";
import type { Order, Reply } from "./messages";

const LIBRARY = "/library";

const SETUP = `
import gc, packs, sys
from cart.worker.bridge import Bridge
bridge = Bridge().call

packs.read_index()
gc.freeze()  # Modules live for ever, so no collection need look at them.
gc.enable()

def call(request, data=None):
    return packs.attempt(bridge, request, None if data is None else data.to_bytes())

def last_message():
    error = sys.last_exc
    sys.last_exc = sys.last_value = sys.last_traceback = None  # They hold the call's arrays.
    return str(error) or type(error).__name__
`;

// WebKit puts this worker's address, which is its whole source, in each line of a stack trace.
// Pyodide parses the trace of any error that reaches Python, and would never finish.
Object.assign(Error, { stackTraceLimit: 0 });

class Damaged extends Error {
  constructor(readonly asset: string) {
    super(damaged(asset));
  }
}

const reply = (message: Reply) => self.postMessage(message);

function die(error: unknown): void {
  if (error instanceof Damaged) {
    reply({ kind: "fatal", message: error.message, asset: error.asset });
    return;
  }
  if (error instanceof WebAssembly.CompileError) {
    reply({ kind: "fatal", message: TOO_OLD }); // The binary has passed its checksum.
    return;
  }
  const text = String((error as Error | undefined)?.message ?? error);
  reply({ kind: "fatal", message: `Python stopped: ${text.trim().split("\n").at(-1)}` });
}

function unzip(name: string, bytes: Bytes): Promise<Bytes> {
  return gunzip(bytes).catch(() => Promise.reject(new Damaged(name)));
}

const arrivals = new Map<string, (bytes: Bytes) => void>();

/** An asset from the page, unzipped no sooner than `after`. */
async function receive(name: string, after?: Promise<unknown>): Promise<Bytes> {
  const [bytes] = await Promise.all([
    new Promise<Bytes>((resolve) => arrivals.set(name, resolve)),
    after,
  ]);
  return unzip(name, bytes);
}

function install(FS: PyodideAPI["FS"], archive: Bytes): void {
  const folders = new Set<string>();
  for (const [name, contents] of entries(archive)) {
    const path = `${LIBRARY}/${name}`;
    const folder = path.slice(0, path.lastIndexOf("/"));
    if (!folders.has(folder)) FS.mkdirTree(folder);
    folders.add(folder);
    FS.writeFile(path, contents, { canOwn: true });
  }
}

async function start() {
  // The binary goes first: it compiles on other threads while this one unzips the rest.
  const binary = receive("python.wasm");
  const wasm = binary.then((bytes) => WebAssembly.compile(bytes));
  const [module, ...archives] = await Promise.all([
    wasm,
    receive("core", binary),
    receive("core-cart"),
  ]);

  // Pyodide has no option to be handed its binary, and only logs a failure to start it.
  // Its other request is for the zipped standard library, which the archives replace.
  const emptyZip = "PK\x05\x06".padEnd(22, "\0");
  self.fetch = async () => new Response(emptyZip);
  WebAssembly.instantiateStreaming = async (_, imports) => {
    const instance = WebAssembly.instantiate(module, imports);
    instance.catch(die);
    return { module, instance: await instance };
  };

  const pyodide = await loadPyodide({
    indexURL: "file:///",
    lockFileContents: JSON.stringify(LOCK_FILE),
    createPyodideModule,
    env: { PYTHONPATH: LIBRARY },
    async fsInit(FS) {
      for (const archive of archives) install(FS, archive);
    },
  });
  self.fetch = () => Promise.reject(new TypeError("Python has no network here."));
  pyodide.runPython("import numpy.random");
  reply({ kind: "numpy" });
  pyodide.runPython(SETUP);
  return { pyodide, call: pyodide.globals.get("call") };
}

/** Pyodide's lock file without its packages, filled in by tools/bundle.mjs. */
declare const LOCK_FILE: object;

let python: Awaited<ReturnType<typeof start>>;

self.onmessage = async ({ data: order }: MessageEvent<Order>) => {
  if (order.kind === "start") return arrivals.get(order.name)?.(order.bytes);
  const { id } = order;
  const { pyodide, call } = python;
  try {
    if (order.kind === "call") {
      const outcome = call(order.request, order.data);
      const [text, pack] = outcome;
      outcome.destroy();
      return reply(pack ? { kind: "lacks", id, pack } : { kind: "result", id, text });
    }
    // A pack goes in all at once, so that no call sees half of it.
    const archives = Object.entries(order.archives).map(([name, bytes]) => unzip(name, bytes));
    for (const archive of await Promise.all(archives)) install(pyodide.FS, archive);
    pyodide.runPython(`packs.arrived(${JSON.stringify(order.pack)})`);
    reply({ kind: "result", id, text: "" });
  } catch (error) {
    if (error instanceof Damaged) {
      reply({ kind: "error", id, message: error.message, detail: "", asset: error.asset });
    } else if (error instanceof pyodide.ffi.PythonError) {
      const message = pyodide.runPython("last_message()");
      reply({ kind: "error", id, message, detail: error.message });
    } else {
      die(error);
    }
  }
};

// A page hears nothing when its worker closes or drops a promise, so the worker says so.
self.close = () => die("its worker was closed.");
self.onunhandledrejection = (event: PromiseRejectionEvent) => die(event.reason);

start().then((started) => {
  python = started;
  reply({ kind: "ready" });
}, die);
