// A long question about the lab's table, whose answer on show is always that of its present state.
import { messageOf } from "../dom";
import type { Lab } from "./lab";

interface Handlers<Answer> {
  /** Whether anyone is looking. */
  wanted(): boolean;
  answered(answer: Answer): void;
}

/** Its root gets `data-answer`: "busy", "done" or "error". */
export class Question<Answer> {
  private readonly job: string;
  private asked = "";

  constructor(
    private readonly lab: Lab,
    private readonly root: HTMLElement,
    name: string,
    private readonly on: Handlers<Answer>,
  ) {
    this.job = `${lab.id} ${name}`;
    lab.addEventListener("restart", () => {
      this.drop();
      lab.dispatchEvent(new Event("render"));
    });
  }

  /** Ask, unless nothing that matters has changed. The `ignored` settings do not. */
  async ask(given: object, ignored: string[]): Promise<void> {
    const { lab, root, job } = this;
    const { settings, revision } = lab.state;
    const used = Object.entries(settings).filter(([name]) => !ignored.includes(name));
    const asking = JSON.stringify([used, revision, given]);
    if (asking === this.asked) return;
    this.asked = asking;
    this.tell("busy");
    const failed = (error: unknown) => {
      if (this.asked === asking) this.tell("error", messageOf(error));
    };
    const request = await lab.request().catch(failed);
    if (!request || this.asked !== asking) return;
    lab.scheduler.submit<Answer>(job, {
      request: { do: "decide", ...request, ...given },
      touched: false,
      wanted: this.on.wanted,
      progress: (share) => root.querySelector("progress")?.setAttribute("value", String(share)),
      failed,
      done: (answer) => {
        if (this.asked !== asking) return;
        this.on.answered(answer);
        this.tell("done");
      },
    });
  }

  drop(): void {
    this.asked = "";
    this.lab.scheduler.cancel(this.job);
  }

  private tell(state: string, message = ""): void {
    this.root.dataset.answer = state;
    this.root.querySelector("progress")?.setAttribute("value", "0");
    this.root.querySelector("[data-refusal]")?.replaceChildren(message);
  }
}
