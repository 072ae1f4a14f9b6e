// More Pythons for one long job. They end with it, and the job finishes without them if they fail.
import type { Session } from "./runtime/session";

const MOST_HELPERS = 3;
/** A Python takes a second or two to start, so a shorter job is not worth one. */
const WORTH_HELP_MS = 3000;

/** One core and 2 GB are left for the page. Only Chromium tells its memory. */
function helpersWanted(): number {
  const gigabytes = (navigator as { deviceMemory?: number }).deviceMemory ?? 4;
  return Math.min(navigator.hardwareConcurrency - 1, Math.floor(gigabytes / 2) - 1, MOST_HELPERS);
}

export class Pool {
  private readonly began = performance.now();
  private helpers?: Session[];

  constructor(
    /** Asks the Python whose job it is. */
    private readonly ask: <Result>(request: object) => Promise<Result>,
    private readonly job: string,
  ) {}

  /** Start the helpers, once it is plain from its progress that the job will be long. */
  consider(share: number): void {
    const spent = performance.now() - this.began;
    if (this.helpers || !share || spent < 200 || (spent * (1 - share)) / share < WORTH_HELP_MS)
      return;
    this.helpers = Array.from({ length: helpersWanted() }, runtime.start);
    for (const helper of this.helpers) {
      this.employ(helper)
        .catch(() => {})
        .finally(() => helper.end("Its work is done."));
    }
  }

  end(): void {
    for (const helper of this.helpers ?? []) helper.end("Its job has ended.");
    this.helpers = [];
  }

  private async employ(helper: Session): Promise<void> {
    const { ask, job } = this;
    await helper.ready;
    while (this.helpers?.length) {
      const { number, task } = await ask<{ number: number; task?: string }>({
        do: "lend",
        job,
      });
      if (!task) return;
      const { fold } = JSON.parse(await helper.call(JSON.stringify({ do: "work", task })));
      if (!fold || !this.helpers.length) return;
      // Not awaited, so that the next loan is made in the same pause between two slices.
      ask({ do: "deliver", job, number, fold }).catch(() => {});
    }
  }
}
