// Shares one Python among the figures. The newest request of each wins, the one being touched
// goes first, and long jobs take turns a slice at a time.
import { Pool } from "./pool";
import type { Python, Status } from "./runtime/python";

/** Python's answer to bad input, in words for the reader. Asking again would not help. */
export class Refusal extends Error {}

export interface Job<Result> {
  request: object;
  /** False while nobody is waiting for it, such as when its figure is off screen. */
  wanted(): boolean;
  touched: boolean;
  /** `soFar` is what a job has to show before its end, when that has changed. */
  progress(share: number, soFar: Partial<Result>): void;
  /** Either may come when a newer request is already waiting. */
  done(result: Result): void;
  failed(error: unknown): void;
}

interface Turn {
  job: Job<unknown>;
  ticket: number;
  submitted: number;
  spent: number;
  share: number;
  pool?: Pool;
}

/** A job this near its end is finished first, so that a long drag still shows frames. */
const WORTH_FINISHING_MS = 300;
const RECENT_MS = 1000;

export class Scheduler {
  private readonly lines = new Map<string, { now: Turn; next?: Turn }>();
  private tickets = 0;
  private busy = false;
  status: Status["state"] = "loading";

  constructor(readonly python: Python) {}

  private get ready(): boolean {
    return this.status === "ready";
  }

  setStatus(status: Status["state"]): void {
    this.status = status;
    this.wake();
  }

  /** One request, outside the queue. Rejects with Python's words if the input is bad. */
  async ask<Result>(request: object, data?: Uint8Array): Promise<Result> {
    const reply = JSON.parse(await this.python.call(JSON.stringify(request), data));
    if ("error" in reply) throw new Refusal(reply.error, { cause: reply });
    return reply;
  }

  submit<Result>(name: string, job: Job<Result>): void {
    const turn = { job, ticket: ++this.tickets, submitted: performance.now(), spent: 0, share: 0 };
    const line = this.lines.get(name);
    if (line) line.next = turn;
    else this.lines.set(name, { now: turn });
    this.wake();
  }

  /** A job that someone is waiting for, as a promise. */
  run<Result>(name: string, request: object): Promise<Result> {
    return new Promise((done, failed) => {
      if (this.status === "failed") throw new Error("This needs Python, which is not running.");
      this.submit(name, {
        request,
        touched: true,
        wanted: () => true,
        progress() {},
        done,
        failed,
      });
    });
  }

  cancel(name: string): void {
    this.lines.get(name)?.now.pool?.end();
    if (this.lines.delete(name)) this.ask({ do: "drop", job: name }).catch(() => {});
  }

  async wake(): Promise<void> {
    if (this.busy) return;
    this.busy = true;
    try {
      for (let name = this.pick(); name && this.ready; name = this.pick()) await this.slice(name);
    } finally {
      this.busy = false;
    }
  }

  private pick(): string | undefined {
    const waiting: [string, number][] = [];
    for (const [name, line] of this.lines) {
      const { spent, share } = line.now;
      const nearlyDone = share > 0 && (spent * (1 - share)) / share < WORTH_FINISHING_MS;
      if (line.next && !nearlyDone) {
        line.now.pool?.end();
        [line.now, line.next] = [line.next, undefined];
      }
      const { job, submitted } = line.next ?? line.now;
      const inHand = job.touched && performance.now() - submitted < RECENT_MS;
      if (job.wanted()) waiting.push([name, inHand ? -submitted : line.now.spent]);
    }
    return waiting.sort((a, b) => a[1] - b[1])[0]?.[0];
  }

  private async slice(name: string): Promise<void> {
    const line = this.lines.get(name);
    if (!line) return;
    const turn = line.now;
    const start = performance.now();
    let end: () => void;
    try {
      const reply = await this.ask<{ progress?: number; lends?: boolean }>({
        ...turn.job.request,
        job: name,
        ticket: turn.ticket,
      });
      turn.spent += performance.now() - start;
      if (reply.progress !== undefined) {
        turn.share = reply.progress;
        if (this.lines.get(name) !== line) return;
        if (reply.lends) turn.pool ??= new Pool((request) => this.ask(request), name);
        turn.pool?.consider(reply.progress);
        turn.job.progress(reply.progress, reply);
        return;
      }
      end = () => turn.job.done(reply);
    } catch (error) {
      if (!this.ready) return; // Python is gone. The job starts again when it is back.
      end = () => turn.job.failed(error);
    }
    turn.pool?.end();
    if (this.lines.get(name) !== line) return; // cancelled meanwhile
    if (line.next) this.lines.set(name, { now: line.next });
    else this.lines.delete(name);
    end();
  }
}
