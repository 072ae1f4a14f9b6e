// What a lesson asks of Python. Its requests bring its words, and have tables of their own.
import { all, messageOf, one } from "../dom";
import { readAsset } from "../runtime/assets";
import { type Job, Refusal, type Scheduler } from "../scheduler";
import type { Files } from "./page";

export type Mistake = [line: number, text: string];
type Lines = Record<string, number>;

/** The same queue and the same Python, for one figure of a lesson or for the lesson itself. */
export function inLesson(scheduler: Scheduler, words: object | null, place: string): Scheduler {
  // A tool's job has one name in every lab, so here it takes its lab's too.
  const named = (job: string) => (job.startsWith(place) ? job : `${place} ${job}`);
  return Object.assign(Object.create(scheduler), {
    ask: (request: { job?: string }, data?: Uint8Array) =>
      scheduler.ask({ ...request, job: request.job && named(request.job), words }, data),
    submit: (name: string, job: Job<unknown>) =>
      scheduler.submit(named(name), { ...job, request: { ...job.request, words } }),
    cancel: (name: string) => scheduler.cancel(named(name)),
    wake: () => scheduler.wake(),
  });
}

export function mistakesOf(error: unknown): Mistake[] | undefined {
  return ((error as Error).cause as { mistakes?: Mistake[] } | undefined)?.mistakes;
}

export const refusal = (mistakes: Mistake[]) => new Refusal("", { cause: { mistakes } });

export class LessonPython {
  private readonly scheduler: Scheduler;
  readonly limits: Record<"text" | "table" | "picture" | "handIn" | "handIns", number>;

  constructor(scheduler: Scheduler) {
    this.scheduler = inLesson(scheduler, null, "lesson");
    this.limits = JSON.parse(one(document, "[data-desk]").dataset.limits ?? "");
  }

  async ask<Result>(action: string, given: object, data?: Uint8Array): Promise<Result> {
    await this.scheduler.python.load("lessons");
    return this.scheduler.ask({ do: "lesson", action, ...given }, data);
  }

  /** A long job. A newer one with the same action takes its place, and this one never ends. */
  run<Result>(action: string, text: string, progress: (share: number) => void): Promise<Result> {
    return new Promise((done, failed) => {
      const job = { request: { do: "lesson", action, text }, touched: false, wanted: () => true };
      this.scheduler.submit(`lesson ${action}`, { ...job, progress, done, failed });
    });
  }

  /** Hand over the tables that a lesson reads, and give all the files that it uses. */
  async supply(text: string, held: Files): Promise<Files> {
    const { tables, pictures } = await this.ask<Record<string, Lines>>("needs", { text });
    const [files, mistakes]: [Files, Mistake[]] = [{}, []];
    for (const [name, line] of Object.entries({ ...tables, ...pictures })) {
      const isTable = Object.hasOwn(tables, name);
      try {
        files[name] = Object.hasOwn(held, name) ? held[name] : await builtIn(name);
        if (!isTable && files[name].length > this.limits.picture) {
          throw new Refusal(`It is larger than the limit of ${this.limits.picture / 2 ** 20} MB.`);
        }
        if (isTable) {
          await this.scheduler.ask({ do: "table", source: `table-${name}`, name }, files[name]);
        }
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        mistakes.push([line, `${name} cannot be used. ${messageOf(error)}`]);
      }
    }
    if (mistakes.length) throw refusal(mistakes);
    return files;
  }
}

/** A table that the site's own lab offers. */
function builtIn(name: string) {
  const option = all<HTMLOptionElement>(document, "#lab option[data-asset]").find(
    ({ text }) => text === name,
  );
  if (!option) throw new Refusal("The page does not have it yet: drop that file here.");
  return readAsset(option.dataset.asset ?? "");
}
