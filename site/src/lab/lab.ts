// The lab is a figure that also has work: a drawing, a table, some code and a pinned result.
import { onAction, one } from "../dom";
import type { Figure } from "../figure";
import { offerText } from "../share";
import { addCompare } from "./compare";
import { addDrawing } from "./drawing";
import { addEditor } from "./editor";
import { addSaving } from "./saving";
import { Tables } from "./tables";
import { Shelf, type Work } from "./work";

/** Sends "work" when the work has been changed or replaced, and "restart" when Python has. */
export class Lab extends EventTarget {
  work: Work;
  readonly shelf: Shelf;
  readonly tables: Tables;
  readonly restored: Promise<void>;

  constructor(readonly figure: Figure) {
    super();
    const { root } = figure;
    this.work = JSON.parse(one(root, "script[data-new-work]").textContent ?? "");
    this.shelf = new Shelf(this.work.version, (message) => figure.say(message));
    this.tables = new Tables(this);
    this.restored = this.restore();
    figure.prepare = () => this.request();
    figure.addEventListener("settings", () => this.shelf.keep({ settings: figure.settings }));

    onAction(root, "pin", () => {
      this.change({ pinned: this.work.pinned ? null : (figure.scene.extras.pin ?? null) });
    });
    this.addEventListener("work", () => {
      one(root, '[data-action="pin"]').textContent = this.work.pinned ? "Unpin" : "Pin this result";
    });
    onAction(root, "script", () =>
      figure.attempt(async () => {
        const request = { do: "script", ...(await this.request()) };
        offerText(
          "This lab as Python",
          (await figure.scheduler.ask<{ text: string }>(request)).text,
        );
      }),
    );
    for (const add of [addDrawing, addEditor, addCompare, addSaving]) add(this);
  }

  /** The settings and work as Python needs them, once it has the table. */
  async request(): Promise<object> {
    await this.restored;
    await this.tables.supply(String(this.figure.settings.source));
    const { strokes, picks, pinned, code } = this.work;
    return { settings: this.figure.settings, work: { strokes, picks, pinned, code } };
  }

  change(changes: Partial<Work>): void {
    Object.assign(this.work, changes);
    this.shelf.keep(changes);
    this.dispatchEvent(new Event("work"));
    this.figure.refresh();
  }

  restarted(): void {
    this.tables.forget();
    this.dispatchEvent(new Event("restart"));
  }

  private async restore(): Promise<void> {
    const { table, settings, ...work } = await this.shelf.read();
    this.tables.own = table;
    Object.assign(this.work, work);
    if (settings) this.figure.adopt(settings);
    this.dispatchEvent(new Event("work"));
  }
}
