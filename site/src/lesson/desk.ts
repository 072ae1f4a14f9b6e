// Which lesson is on show: one of the site's, or a draft that Python lays out as it changes.
import { messageOf, one } from "../dom";
import type { Figure } from "../figure";
import type { Router } from "../router";
import { readAsset, readText } from "../runtime/assets";
import type { Scheduler } from "../scheduler";
import * as drafts from "./drafts";
import { articleOf, type Files, type LessonPage, lessonOf } from "./page";
import { inLesson, LessonPython, type Mistake, mistakesOf } from "./python";

export interface Open {
  page: LessonPage;
  files: Files;
  /** All of its text that this page has. */
  text: string;
  article: HTMLElement;
  figures: Figure[];
  /** Aborted once it has left the page. */
  signal: AbortSignal;
}

type Wake = (root: HTMLElement, scheduler: Scheduler) => Figure;

/**
 * Sends "open" when a lesson has come on show, "change" when the draft or its mistakes have changed,
 * "blank" when there was no lesson to open, and "kept" or "unkept" after storing a draft.
 */
export class Desk extends EventTarget {
  readonly root = one(document, "[data-desk]");
  readonly python: LessonPython;
  readonly hasOwn = runtime.assets.includes("lesson");
  /** The address of the lesson that is open, or on its way. */
  place = "";
  open?: Open;
  draft?: drafts.Draft;
  files: Files = {};
  mistakes: Mistake[] = [];
  /** Whether files that were just dropped are being read. */
  isReceiving = false;
  private opening?: Promise<void>;
  private turn = 0;
  private leaving = new AbortController();
  private keeping: Promise<unknown> = Promise.resolve();

  constructor(
    readonly router: Router,
    private readonly scheduler: Scheduler,
    private readonly wake: Wake,
  ) {
    super();
    this.python = new LessonPython(scheduler);
    router.awaited = (id) => this.reach(lessonOf(id));
  }

  /** The draft, if that is what the page is showing. */
  get shownDraft(): drafts.Draft | undefined {
    return this.place === "lesson" ? this.draft : undefined;
  }

  say(message: string, share?: number): void {
    const [status, bar] = [one(this.root, "[data-said]"), one(this.root, "progress")];
    if (status.textContent !== message) status.textContent = message;
    Object.assign(bar, { hidden: share === undefined, value: share ?? 0 });
  }

  /** Do something that may fail, and tell the reader if it does. */
  async attempt(action: () => Promise<unknown>): Promise<void> {
    await action().catch((error) => {
      this.say(mistakesOf(error)?.map(([n, text]) => `Line ${n}: ${text}`)[0] ?? messageOf(error));
    });
  }

  /** Put another draft at #lesson, or with none the page's own lesson, and go there. */
  async choose(draft?: drafts.Draft, files: Files = {}): Promise<void> {
    const old = this.draft;
    Object.assign(this, { draft, files });
    drafts.tabsChoice(draft?.id ?? "");
    this.keep(async () => {
      if (draft) await Promise.all([drafts.keepDraft(draft), drafts.keepFiles(draft, files)]);
      // One that was only opened is still in its file.
      const isSpare = old && old.id !== draft?.id && !(await drafts.storedDraft(old.id))?.isTyped;
      if (isSpare) await drafts.deleteDraft(old);
    });
    this.place = "";
    this.router.go("lesson");
    await this.opening;
  }

  /** Keep the draft's new text or files. `refresh` shows them. */
  amend(text: string, files?: Files): void {
    const { draft } = this;
    if (!draft) return;
    const isTyped = draft.isTyped || text !== draft.text;
    Object.assign(draft, { text, isTyped });
    this.files = { ...this.files, ...files };
    const held = this.files;
    this.keep(async () => {
      // If another tab has gone on with it meanwhile, this one goes on with a copy.
      const isOurs = (await drafts.storedDraft(draft.id))?.edited === draft.edited;
      const { id, edited } = drafts.newDraft("", "");
      Object.assign(draft, { id: isOurs ? draft.id : id, edited });
      if (draft === this.draft) drafts.tabsChoice(draft.id);
      await drafts.keepDraft(draft);
      if (files || !isOurs) await drafts.keepFiles(draft, held);
    });
  }

  /** Lay out the draft as it now stands. With a mistake in it, what is on show stays. */
  async refresh(): Promise<void> {
    const [turn, draft] = [++this.turn, this.shownDraft];
    if (!draft) return;
    const { text } = draft;
    const progress = (share: number) => turn === this.turn && this.say("Drawing…", share);
    try {
      const files = await this.python.supply(text, this.files);
      if (turn !== this.turn) return;
      const page = await this.python.run<LessonPage>("page", text, progress);
      await this.show(turn, page, files, text);
    } catch (error) {
      if (turn !== this.turn) return;
      this.mistakes = mistakesOf(error) ?? [];
      const count = this.mistakes.length;
      const mend = `${draft.name} has ${count === 1 ? "a mistake" : `${count} mistakes`} to mend.`;
      this.say(count ? mend : messageOf(error));
      this.dispatchEvent(new Event("change"));
    }
  }

  /** Python is back, so a draft that could not be laid out without it now can. */
  resume(): void {
    if (!this.opening && this.shownDraft?.text !== this.open?.text) this.refresh();
  }

  /** The lesson on show, once that is the draft as it stands. */
  async settled(): Promise<Open> {
    await this.opening;
    const isStale = () => this.shownDraft && this.shownDraft.text !== this.open?.text;
    if (isStale()) await this.refresh();
    if (!this.open || isStale()) throw new Error("Mend the lesson’s mistakes first.");
    return this.open;
  }

  /** What the router must wait for, if anything, before it can show a place in this lesson. */
  private reach(place?: string): Promise<void> | undefined {
    if (!place) return;
    if (place !== this.place) {
      this.place = place;
      this.mistakes = [];
      this.close();
      this.say(runtime.assets.includes(place) && !this.shownDraft ? "" : "Opening the lesson…");
      const opening = this.attempt(() => this.load(++this.turn)).then(() => {
        if (this.opening === opening) this.opening = undefined;
      });
      this.opening = opening;
    }
    return this.opening;
  }

  private async load(turn: number): Promise<void> {
    if (this.place === "lesson" && !this.draft) await this.findDraft();
    if (turn !== this.turn) return;
    this.dispatchEvent(new Event("change"));
    if (this.shownDraft) {
      // A newer refresh may take this one's place, and then it is that one which ends the wait.
      const changed = new Promise((end) => this.addEventListener("change", end, { once: true }));
      this.refresh();
      await changed;
      return;
    }
    const page: LessonPage = JSON.parse(await readText(this.place));
    const read = Object.entries(page.files ?? {}).map(async ([n, id]) => [n, await readAsset(id)]);
    await this.show(turn, page, Object.fromEntries(await Promise.all(read)), page.source);
  }

  /** This tab's, or else the newest, or else a first one. None if the page has its own lesson. */
  private async findDraft(): Promise<void> {
    await this.keeping;
    const choice = drafts.tabsChoice();
    if (this.hasOwn && !choice) return;
    const kept = await drafts.allDrafts();
    const found = kept.find(({ id }) => id === choice) ?? (this.hasOwn ? undefined : kept[0]);
    if (!found && this.hasOwn) return;
    const files = found ? await drafts.filesOf(found) : {};
    const draft = found ?? drafts.newDraft("lesson.md", await readText("starter.md"));
    if (this.draft) return; // One was dropped meanwhile.
    Object.assign(this, { draft, files });
    if (!found && !this.isReceiving) this.dispatchEvent(new Event("blank"));
  }

  private async show(turn: number, page: LessonPage, files: Files, text: string): Promise<void> {
    const article = await articleOf(page, files);
    if (turn !== this.turn) return;
    const [wasOpen, top] = [this.open, scrollY];
    this.close();
    this.root.after(article);
    const figures = page.figures.map(({ id }) =>
      this.wake(one(article, `#${id} [data-figure]`), inLesson(this.scheduler, page.words, id)),
    );
    this.open = { page, files, text, article, figures, signal: this.leaving.signal };
    this.mistakes = [];
    this.router.adopt(figures);
    this.say("");
    for (const type of ["open", "change"]) this.dispatchEvent(new Event(type));
    if (!wasOpen || !lessonOf(this.router.place.id)) return;
    this.router.replace(this.router.place.id, this.router.place.mode);
    scrollTo(0, top);
  }

  private close(): void {
    this.router.release(this.open?.figures ?? []);
    this.open?.article.remove();
    this.open = undefined;
    this.leaving.abort();
    this.leaving = new AbortController();
  }

  private keep(write: () => Promise<void>): void {
    this.keeping = this.keeping.then(write).then(
      () => this.dispatchEvent(new Event("kept")),
      () => this.dispatchEvent(new Event("unkept")),
    );
  }
}
