// The page's handle on Python, which runs in a worker.
import type { Session, Status } from "./session";

export type { Status };
export type Pack = "tables" | "editor" | "lessons";

export class Python {
  private session?: Session;

  constructor(private readonly onStatus: (status: Status) => void) {}

  /** Start afresh: any worker ends and its calls reject. */
  start(): void {
    const previous = this.session;
    previous?.end("Python was restarted.");
    this.session = previous ? runtime.start() : runtime.first;
    // The first session may be ready already, while the caller is still setting itself up.
    const { session } = this;
    if (previous) session.watch(this.onStatus);
    else queueMicrotask(() => session.watch(this.onStatus));
  }

  /**
   * Fetch a pack ahead of the call that needs it, which would otherwise hold up other calls while
   * it did so itself. After a rejection, either can be tried again.
   */
  async load(pack: Pack): Promise<void> {
    // Each of the others builds on that of tables.
    const packs = [...new Set(["tables", pack])];
    const session = await this.running();
    await Promise.all(packs.map(session.install, session));
  }

  /** Run cart.worker.bridge once Python is ready. An error's `cause` is the traceback. */
  async call(request: string, data?: Uint8Array): Promise<string> {
    const session = await this.running();
    return session.call(request, data);
  }

  private async running(): Promise<Session> {
    const { session } = this;
    if (!session) throw new Error("Python has not been started.");
    await session.ready;
    return session;
  }
}
