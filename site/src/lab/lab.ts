// The lab is a figure that also has work: a drawing, a table, some code and a pinned result.
import { all, one } from "../dom";
import { Figure } from "../figure";
import type { Link } from "../link";
import { readAsset } from "../runtime/assets";
import type { Picks, Settings } from "../scene";
import type { Scheduler } from "../scheduler";
import { differing } from "../state";
import { Storage } from "./storage";
import { type Offer, Supply } from "./supply";
import { MOST_STEPS, pinsOf, replacedBy, type Step, type Work, type Workspace } from "./work";

/** Also sends "edit" after a change to the work, "keep" as one is stored, and "restart". */
export class Lab extends Figure {
  readonly empty: Work;
  readonly storage: Storage;
  readonly supply: Supply;
  /** Nothing may be changed before this, or what was stored would be overwritten. */
  readonly restored: Promise<void>;
  space: Workspace;
  private keeping?: ReturnType<typeof setTimeout>;
  private warned = false;

  constructor(root: HTMLElement, scheduler: Scheduler) {
    super(root, scheduler);
    const code = one<HTMLTextAreaElement>(root, "textarea[name=code]").defaultValue;
    const given = this.state.given.picks;
    const picks = Object.keys(given).length ? { [this.source]: given } : {};
    this.empty = { strokes: [], picks, pinned: [], code, table: null };
    this.space = { work: this.empty, undo: [], redo: [], comparison: null };
    this.storage = new Storage(this.empty, root.dataset.keptAs);
    this.supply = new Supply(scheduler);
    this.restored = this.restore();
  }

  get work(): Work {
    return this.space.work;
  }

  get source(): string {
    return String(this.state.settings.source);
  }

  /** Make a change that Undo takes back. */
  async edit(step: Step | (() => Step)): Promise<void> {
    await this.restored;
    const back = this.take(typeof step === "function" ? step() : step);
    this.space = { ...this.space, undo: [...this.space.undo, back].slice(-MOST_STEPS), redo: [] };
    this.edited();
  }

  /** Change the work without a step of its own: a stroke goes on, or a key is typed. */
  async amend(changes: (work: Work) => Partial<Work>, redraw = true): Promise<void> {
    await this.restored;
    this.space = { ...this.space, work: { ...this.work, ...changes(this.work) } };
    if (redraw) this.edited();
    else this.keep(true);
  }

  /** Undo or redo. A change that is out of sight is first brought into view, and left at that. */
  travel(from: "undo" | "redo"): void {
    const step = this.space[from].at(-1);
    if (!step) return;
    const needed = this.state.permitted(step.seenWith ?? {});
    if (from === "undo" && differing(needed, this.state.settings).length) {
      this.set(needed);
      return;
    }
    const back = this.take({ ...step, settings: { ...needed, ...step.settings } });
    const to = from === "undo" ? "redo" : "undo";
    const stacks = { [from]: this.space[from].slice(0, -1), [to]: [...this.space[to], back] };
    this.space = { ...this.space, ...stacks };
    this.edited();
  }

  /** Replace the whole workspace, or the part of it that is outside the undo history. */
  replace(changes: Partial<Workspace>): void {
    this.space = { ...this.space, ...changes };
    if (changes.work) this.edited();
    else this.keep(true);
    this.render();
  }

  /** Replace all the work. What a link has fixed stays, a built-in table's columns included. */
  open(label: string, work: Work, given: Settings): Promise<void> {
    return this.edit(() => {
      const { defaults, hidden } = this.state;
      const { source } = this;
      const fixed = hidden.includes("table") && this.isBuiltIn();
      const picks = { ...work.picks, ...(fixed && { [source]: this.work.picks[source] ?? {} }) };
      return { label, work: { ...work, picks }, settings: { ...defaults, ...given } };
    });
  }

  /** The step that gives a source these picks. */
  picking(label: string, source: string, picks: Picks): Step {
    return {
      label,
      work: { picks: { ...this.work.picks, [source]: picks } },
      seenWith: { source },
    };
  }

  override reset(): void {
    const { settings, picks } = this.state.start;
    const work = this.startingPicks(settings, picks);
    const changed = differing(settings, this.state.settings).filter((name) => name !== "v");
    if (work || changed.length) this.edit({ label: "Reset", settings, work });
  }

  override follow(link: Link): void {
    super.follow(link);
    const { settings, picks } = this.state.start;
    this.restored.then(() => {
      const work = this.startingPicks(settings, picks);
      if (work) this.edit({ label: "the link’s columns", work });
    });
  }

  override link(): Link {
    return { ...super.link(), picks: this.isBuiltIn() ? this.work.picks[this.source] : {} };
  }

  override linkToShare(): Link {
    const link = this.link();
    const settled = this.isBuiltIn() && this.state.isCurrent && this.state.shown.scene.extras.picks;
    // A drawing stays in this browser, so the link must not switch on someone else's.
    return { ...link, settings: { ...link.settings, drawn: false }, picks: settled || link.picks };
  }

  override async request(): Promise<object> {
    await this.restored;
    const { source, state } = this;
    const { table, ...work } = this.work;
    const pinned = pinsOf(this.work).map((pin) => ({ ...pin, work: undefined }));
    const request = { settings: state.settings, work: { ...work, pinned } };
    if (source !== "bells") await this.supply.send(source, this.offer(source));
    return request;
  }

  override restarted(): void {
    this.supply.forget();
    if (this.state.shown.settings.strategy === "own") {
      this.state.revision++; // What the student's code made has gone with the old Python.
      this.state.status = "busy";
    }
    super.restarted();
    this.dispatchEvent(new Event("restart"));
  }

  protected override refresh(): void {
    super.refresh();
    clearTimeout(this.keeping);
    this.keeping = setTimeout(() => this.keep(false), 200);
  }

  /** A scene of another height must not move the tool in use, and Safari would let it. */
  protected override render(): void {
    const tool = document.activeElement?.closest(".tool");
    const top = tool?.getBoundingClientRect().top ?? 0;
    super.render();
    const moved = (tool?.getBoundingClientRect().top ?? 0) - top;
    if (Math.abs(moved) > 1) scrollBy(0, moved);
  }

  private isBuiltIn(source = this.source): boolean {
    return source !== "own" && source !== "bells";
  }

  /** A link's picks beat the reader's. Nothing, if they are the same. */
  private startingPicks(settings: Settings, picks: Picks): Partial<Work> | undefined {
    const source = String(settings.source);
    const same = JSON.stringify(this.work.picks[source] ?? {}) === JSON.stringify(picks);
    return this.isBuiltIn(source) && !same ? this.picking("", source, picks).work : undefined;
  }

  private offer(source: string): Offer | undefined {
    const { table } = this.work;
    if (source === "own") {
      return table ? { ...table, read: () => this.storage.bytesOf(table) } : undefined;
    }
    const options = all<HTMLOptionElement>(this.root, "option[data-asset]");
    const option = options.find(({ value }) => value === source);
    const id = option?.dataset.asset ?? "";
    return option && { id, name: option.text, read: () => readAsset(id) };
  }

  /** Apply a step, and give the step that leads back. */
  private take(step: Step): Step {
    const { state, work } = this;
    const wanted = state.permitted(step.settings ?? {});
    const changed = differing(wanted, state.settings).filter((name) => name in state.defaults);
    const settings = Object.fromEntries(changed.map((name) => [name, state.settings[name]]));
    state.settings = { ...state.settings, ...wanted };
    this.space = { ...this.space, work: { ...work, ...step.work } };
    return { ...step, settings, work: replacedBy(step.work, work) };
  }

  private edited(): void {
    this.state.revision++;
    super.refresh();
    this.keep(true);
    this.dispatchEvent(new Event("edit"));
  }

  private async keep(isEdit: boolean): Promise<void> {
    await this.restored;
    if (isEdit) this.dispatchEvent(new Event("keep"));
    await this.storage.write(this.space, this.state.settings, isEdit).catch(() => {
      if (this.warned || !isEdit) return;
      this.warned = true;
      this.view.say("This browser will not keep your work. Use “Save lab” to keep it.");
    });
  }

  private async restore(): Promise<void> {
    // If storage is barred, `keep` will say so once there is something to lose.
    const kept = await this.storage.open().catch(() => undefined);
    if (!kept) return;
    const { work, undo, redo, comparison, settings } = kept;
    this.space = { work, undo, redo, comparison };
    if (!this.state.choices) this.state.settings = { ...this.state.defaults, ...settings };
    const isBlank = !this.state.choices && !pinsOf(work).length;
    if (isBlank) return this.render();
    this.state.revision++;
    super.refresh();
  }
}
