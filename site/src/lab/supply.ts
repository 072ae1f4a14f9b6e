// Keeps Python supplied with the table that each source stands for.
import type { Bytes } from "../runtime/archive";
import type { Scheduler } from "../scheduler";

export interface Offer {
  /** Differs whenever the contents do. */
  id: string;
  name: string;
  read(): Promise<Bytes>;
}

export class Supply {
  private readonly held = new Map<string, string | undefined>();
  /** One at a time, so that the last one asked for is the one that Python keeps. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly scheduler: Scheduler) {}

  /** A file that Python cannot read rejects, and leaves the source's table as it was. */
  send(source: string, table?: Offer): Promise<void> {
    const done = this.queue.then(async () => {
      await this.scheduler.python.load("tables");
      if (this.held.get(source) === table?.id) return;
      await this.scheduler.ask({ do: "table", source, name: table?.name }, await table?.read());
      this.held.set(source, table?.id);
    });
    this.queue = done.catch(() => {});
    return done;
  }

  /** A new Python has no tables. */
  forget(): void {
    this.held.clear();
  }
}
