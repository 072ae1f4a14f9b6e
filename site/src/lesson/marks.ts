// Marking the files that students handed in. Python works out every number afresh.
import { bytesOf, messageOf, onAction, one, save } from "../dom";
import type { Desk } from "./desk";

interface Table {
  html: string;
  csv: string;
  lacksKeys: boolean;
}

export class Marks {
  private readonly root: HTMLElement;
  /** A class may be dropped in several batches. */
  private readonly files = new Map<string, File>();
  private csv = "";
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly desk: Desk) {
    this.root = one(desk.root, "[data-marks]");
    onAction(this.root, "save-marks", () => save("marks.csv", this.csv, "text/csv"));
    onAction(this.root, "close-marks", () => {
      this.files.clear();
      this.root.hidden = true;
    });
  }

  /** Mark these too. One batch at a time, since Python holds a single pile. */
  add(given: File[]): Promise<void> {
    const done = this.queue.then(() => this.mark(given));
    this.queue = done.catch(() => {});
    return done;
  }

  private async mark(given: File[]): Promise<void> {
    const { desk, root, files } = this;
    const { python } = desk;
    if (files.size + given.length > python.limits.handIns) {
      throw new Error(`At most ${python.limits.handIns} files can be marked at once.`);
    }
    const lesson = await desk.settled();
    for (const file of given) files.set(`${file.name} ${file.size} ${file.lastModified}`, file);
    root.hidden = true;
    const progress = (share: number) => desk.say("Marking…", share);
    progress(0);
    await python.supply(lesson.text, lesson.files);
    const pile = [...files.values()].sort((a, b) => a.name.localeCompare(b.name));
    for (const [number, file] of pile.entries()) {
      const read = await bytesOf(file, python.limits.handIn).catch(messageOf);
      const [fault, data] = typeof read === "string" ? [read] : ["", read];
      await python.ask("hand_in", { number, name: file.name, fault }, data);
    }
    const table = await python.run<Table>("mark", lesson.text, progress);
    desk.say("");
    if (lesson.signal.aborted) return;
    this.csv = table.csv;
    one(root, "[data-table]").innerHTML = table.html;
    one(root, "[data-keyless]").hidden = !table.lacksKeys;
    root.hidden = false;
    root.focus();
    // Marks belong to the lesson that gave them. A changed one marks the same files again.
    lesson.signal.onabort = () => {
      root.hidden = true;
      if (desk.place !== lesson.article.firstElementChild?.id) files.clear();
      const again = () => files.size && desk.attempt(() => this.add([]));
      desk.addEventListener("open", again, { once: true });
    };
  }
}
