// One worker with Python in it, from its start to its end.
import type { Bytes } from "./archive";
import { checkBrowser } from "./browser";
import { distrust, download, fractionOf, manifest, progress, readAsset } from "./downloads";
import { type Order, type Reply, START } from "./messages";

export type Status =
  { state: "loading"; fraction: number } | { state: "ready" } | { state: "failed"; cause: string };

// How full the loading bar is after the download, and once NumPy is imported.
const DOWNLOAD_SHARE = 0.85;
const NUMPY_SHARE = 0.95;
const START_SECONDS = 120;
const READY = 0;
const WORKER = "python.js"; // worker.ts, bundled with Pyodide's scripts

type Answer = { text: string; lacks?: string };

interface Waiter {
  resolve(answer: Answer): void;
  reject(error: Error): void;
}

export class Session {
  readonly ready: Promise<unknown>;
  private status: Status = { state: "loading", fraction: 0 };
  private report?: (status: Status) => void;
  private worker?: Worker;
  private readonly waiting = new Map<number, Waiter>();
  private readonly installed = new Map<string, Promise<unknown>>();
  private readonly ended = new AbortController();
  private lastCall: Promise<unknown> = Promise.resolve();
  private lastId = READY;
  private watchdog?: ReturnType<typeof setTimeout>;

  constructor() {
    this.ready = this.answer(READY);
    this.ready.then(
      () => this.tell({ state: "ready" }),
      (error) => this.fail(error.message),
    );
    this.boot().catch((error) => this.fail(error.message));
  }

  get watched(): boolean {
    return this.report !== undefined;
  }

  /** Report the present status, and each one after it. */
  watch(report: (status: Status) => void): void {
    this.report = report;
    report(this.status);
  }

  private async boot(): Promise<void> {
    checkBrowser();
    const show = () =>
      this.tell({ state: "loading", fraction: DOWNLOAD_SHARE * fractionOf([WORKER, ...START]) });
    progress.addEventListener("change", show, { signal: this.ended.signal });
    try {
      const spawned = readAsset(WORKER).then((source) => this.spawn(source));
      await Promise.all(
        START.map(async (name) => {
          const [bytes] = await Promise.all([download(name), spawned]);
          this.worker?.postMessage({ kind: "start", name, bytes } satisfies Order);
        }),
      );
    } finally {
      progress.removeEventListener("change", show);
    }
    this.watchdog = setTimeout(
      () => this.fail(`Python did not start within ${START_SECONDS} seconds.`),
      START_SECONDS * 1000,
    );
  }

  private spawn(bundle: Bytes): void {
    this.ended.signal.throwIfAborted();
    // Pyodide avoids wasm-gc, which crashes iOS 18, on iPhones and iPads. An iPad claims to be a
    // Mac and gives itself away only by its touch points, which a worker is not told.
    const touch = `navigator.maxTouchPoints ??= ${navigator.maxTouchPoints};`;
    const source = touch + new TextDecoder().decode(bundle);
    // A data: URL is the one kind that Chromium accepts from file://. Such a worker also
    // inherits the page's security policy, and cannot see the site's storage. It must stay under
    // Chromium's 2 MB, so only what a URL would lose is escaped.
    const url = `data:text/javascript,${source.replace(/[%#?\t\r\n]/g, encodeURIComponent)}`;
    this.worker = new Worker(url, { type: "module" });
    this.worker.onmessage = ({ data }) => this.receive(data);
    this.worker.onerror = (event) => {
      event.preventDefault();
      this.fail(`Python stopped: ${event.message ?? "the browser refused to start its worker."}`);
    };
  }

  private receive(reply: Reply): void {
    if ("asset" in reply && reply.asset) distrust(reply.asset);
    if (reply.kind === "fatal") {
      this.fail(reply.message);
      return;
    }
    if (reply.kind === "numpy") {
      this.tell({ state: "loading", fraction: NUMPY_SHARE });
      return;
    }
    clearTimeout(this.watchdog);
    const id = reply.kind === "ready" ? READY : reply.id;
    const waiter = this.waiting.get(id);
    this.waiting.delete(id);
    if (reply.kind === "error") waiter?.reject(new Error(reply.message, { cause: reply.detail }));
    else if (reply.kind === "lacks") waiter?.resolve({ text: "", lacks: reply.pack });
    else waiter?.resolve({ text: reply.kind === "result" ? reply.text : "" });
  }

  private answer(id: number): Promise<Answer> {
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  private async ask(order: (id: number) => Order): Promise<Answer> {
    this.ended.signal.throwIfAborted();
    const id = ++this.lastId;
    this.worker?.postMessage(order(id));
    return this.answer(id);
  }

  /** A call that lacks a pack is made again with it. Later calls wait, and so keep their order. */
  call(request: string, data?: Uint8Array): Promise<string> {
    const text = this.lastCall.then(async () => {
      for (;;) {
        const { text, lacks } = await this.ask((id) => ({ kind: "call", id, request, data }));
        if (!lacks) return text;
        await this.install(lacks);
      }
    });
    this.lastCall = text.catch(() => {});
    return text;
  }

  install(pack: string): Promise<unknown> {
    let done = this.installed.get(pack);
    if (!done) {
      const names = [pack, `${pack}-cart`].filter((name) => name in manifest.assets);
      done = Promise.all(names.map(async (name) => [name, await download(name)])).then((pairs) =>
        this.ask((id) => ({ kind: "install", id, pack, archives: Object.fromEntries(pairs) })),
      );
      this.installed.set(pack, done);
      done.catch(() => this.installed.delete(pack));
    }
    return done;
  }

  private tell(status: Status): void {
    if (this.ended.signal.aborted) return;
    this.status = status;
    this.report?.(status);
  }

  private fail(cause: string): void {
    if (!this.end(cause)) return;
    this.status = { state: "failed", cause };
    this.report?.(this.status);
  }

  /** End the worker and reject whatever waits for it. False if it had ended already. */
  end(cause: string): boolean {
    if (this.ended.signal.aborted) return false;
    const error = new Error(cause);
    this.ended.abort(error);
    clearTimeout(this.watchdog);
    this.worker?.terminate();
    for (const waiter of this.waiting.values()) waiter.reject(error);
    this.waiting.clear();
    return true;
  }
}
