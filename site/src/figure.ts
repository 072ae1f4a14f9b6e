// One figure: what the reader does changes its state, and Python makes a scene of that.
import { messageOf, onAction, one } from "./dom";
import type { Link } from "./link";
import type { Picks, Scene, Settings } from "./scene";
import { Refusal, type Scheduler } from "./scheduler";
import { type Choices, differing, FigureState, type Shown } from "./state";
import { FigureView } from "./view";

interface Drawn {
  scene: Scene;
  settings: Settings;
  changes: string[];
}

type Preview = Drawn & { picks?: Picks; hidden?: string[] };

/** Sends "change" when the reader's choices have changed, and "render" after anything has. */
export class Figure extends EventTarget {
  /** Its place in the page, which links name. Two places may hold the same figure. */
  readonly id: string;
  readonly name: string;
  readonly state: FigureState;
  readonly view: FigureView;

  visible = false;

  /** Scenes that the build made, so that they need no Python. */
  private readonly ready: Drawn[];
  /** What the reader has moved before the address was read. */
  private movedEarly?: Settings;
  /** Whether this Python has been asked for the present state. */
  private asked = false;
  private requests = 0;

  constructor(
    readonly root: HTMLElement,
    readonly scheduler: Scheduler,
  ) {
    super();
    this.name = root.dataset.figure ?? "";
    this.id = root.closest("[data-slide]")?.id ?? this.name;
    const [{ picks = {}, hidden = [], ...preview }, ...more]: Preview[] = JSON.parse(
      one(root, "script[data-preview]").textContent ?? "",
    );
    this.ready = more.length ? [preview, ...more] : [];
    this.state = new FigureState({ ...preview, revision: 0 }, { picks, hidden });
    this.view = new FigureView(root, this.state, {
      set: (changes) => this.set(changes),
      probe: async (plot, [across, up]) => {
        if (this.state.status !== "live") return;
        return scheduler.ask({ do: "probe", job: this.id, plot, across, up });
      },
    });
    const found = this.view.controls.read();
    const moved = root.closest("[data-lesson]") ? [] : differing(found, this.state.defaults);
    this.movedEarly = Object.fromEntries(moved.map((name) => [name, found[name]]));
    this.view.render(false);

    onAction(root, "seed", () =>
      this.set({ seed: (Number(this.state.settings.seed) + 1) % 10_000 }),
    );
    onAction(root, "reset", () => this.reset());
    onAction(one(root, ".notice"), "retry", () => this.refresh());
    new IntersectionObserver(
      (entries) => {
        this.visible = entries[entries.length - 1].isIntersecting;
        if (this.visible && !this.asked) this.ask();
        scheduler.wake();
      },
      { rootMargin: "200px" },
    ).observe(root);
  }

  /** Once the address has had its say, honour what was moved before the script ran. */
  begin(): void {
    const { movedEarly = {} } = this;
    this.movedEarly = undefined;
    if (Object.keys(movedEarly).length) this.set(movedEarly);
  }

  /** Hidden controls keep their values, whatever asks. */
  set(changes: Settings): void {
    if (this.movedEarly) Object.assign(this.movedEarly, changes);
    this.state.settings = { ...this.state.settings, ...this.state.permitted(changes) };
    this.refresh();
  }

  reset(): void {
    this.set(this.state.start.settings);
  }

  /** Start afresh from a link. */
  follow({ settings, picks = {}, hide = [] }: Link): void {
    const { defaults, given } = this.state;
    const free = Object.entries(settings).filter(([name]) => !given.hidden.includes(name));
    const start = {
      settings: { ...defaults, ...Object.fromEntries(free) },
      picks: given.hidden.includes("table") ? given.picks : { ...given.picks, ...picks },
    };
    const hidden = [...new Set([...given.hidden, ...hide])];
    this.resume({ start, settings: start.settings, hidden });
  }

  /** Go back to earlier choices, or to none. */
  resume(choices?: Choices): void {
    const { defaults, given } = this.state;
    const start = { settings: defaults, picks: given.picks };
    Object.assign(this.state, choices ?? { start, settings: defaults, hidden: given.hidden });
    this.fix({});
  }

  /** Change what a lesson has fixed, such as a student's seed. Older choices give way to it. */
  fix(changes: Settings): void {
    const { state } = this;
    const fixed = Object.entries({ ...state.defaults, ...changes }).filter(([name]) =>
      state.given.hidden.includes(name),
    );
    const values = Object.fromEntries(fixed);
    const kept = (old: Settings) => (differing(values, old).length ? { ...old, ...values } : old);
    const [isUnlinked, defaults] = [state.start.settings === state.defaults, kept(state.defaults)];
    state.start = { ...state.start, settings: isUnlinked ? defaults : kept(state.start.settings) };
    Object.assign(state, { defaults, settings: kept(state.settings) });
    this.refresh();
  }

  /** The link that leads to the present state. */
  link(): Link {
    return { id: this.id, settings: this.state.settings, hide: this.state.hidden };
  }

  /** The same, for someone else to open. */
  linkToShare(): Link {
    return this.link();
  }

  /** What Python needs to make the present scene, once it has the modules for that. */
  async request(): Promise<object> {
    const request = { settings: this.state.settings };
    if ("readsTables" in this.root.dataset) await this.scheduler.python.load("tables");
    return request;
  }

  /** The scene of the present settings, as soon as it is on show. */
  async current(): Promise<Shown> {
    while (!this.state.isCurrent) {
      if (this.state.status === "error") throw new Error("These settings have no result yet.");
      await new Promise((resolve) => this.addEventListener("render", resolve, { once: true }));
    }
    return this.state.shown;
  }

  /** Do something that may fail, and tell the reader if it does. */
  async attempt(action: () => Promise<void>): Promise<void> {
    await action().catch((error) => this.view.say(messageOf(error)));
  }

  /** A new Python knows nothing of what is on show. */
  restarted(): void {
    const { state } = this;
    this.asked = false;
    if (state.status === "error") {
      state.status = state.isCurrent ? "preview" : "busy";
      this.view.say("");
    }
    this.render();
    if (this.visible || state.status === "busy") this.ask();
  }

  pythonFailed(): void {
    if (this.ready.length && this.state.isCurrent) return;
    this.state.status = "error";
    this.render();
  }

  /** Draw again, because of something that the reader did. */
  protected refresh(): void {
    this.state.status = this.scheduler.status === "failed" ? "error" : "busy";
    this.view.say("");
    this.ask();
    this.render();
    this.dispatchEvent(new Event("change"));
  }

  protected render(): void {
    this.view.render(this.scheduler.status === "ready");
    this.dispatchEvent(new Event("render"));
  }

  private async ask(): Promise<void> {
    const { state } = this;
    const { settings, revision } = state;
    const number = ++this.requests;
    this.asked = true;
    const made = this.ready.find((drawn) => !differing(drawn.settings, settings).length);
    if (made) {
      this.scheduler.cancel(this.id);
      state.shown = { ...made, revision };
      state.status = "live";
      return this.render();
    }
    const failed = (error: unknown) => {
      if (number !== this.requests || this.scheduler.status === "failed") return;
      state.status = "error";
      this.view.say(messageOf(error), !(error instanceof Refusal));
      this.render();
    };
    const request = await this.request().catch(failed);
    if (!request || number !== this.requests) return;
    this.scheduler.submit<Drawn>(this.id, {
      request: { do: "draw", figure: this.name, ...request },
      touched: state.status === "busy",
      wanted: () => this.visible || state.status === "busy",
      progress: (share, { scene }) => {
        this.view.progress(share);
        if (!scene || number !== this.requests) return;
        state.shown = { scene, settings, revision, unfinished: true };
        this.render();
      },
      failed,
      done: ({ changes, ...drawn }) => {
        state.shown = { ...drawn, revision };
        if (number === this.requests) {
          // Python has turned a link's text into valid values.
          if (state.start.settings === settings && settings !== state.defaults) {
            state.start = { ...state.start, settings: drawn.settings };
          }
          state.settings = drawn.settings;
          state.status = "live";
          if (changes.length) this.view.say(changes.join(" "));
        }
        this.render();
      },
    });
  }
}
