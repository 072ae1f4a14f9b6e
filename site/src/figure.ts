// One figure: its controls make settings, Python makes a scene of them, and the scene is drawn.
import { Controls } from "./controls";
import { all, messageOf, onAction, one, patch } from "./dom";
import { PlotView } from "./draw/plot";
import { formatLink } from "./link";
import type { Scene, Settings } from "./scene";
import type { Scheduler } from "./scheduler";

interface Drawn {
  scene: Scene;
  settings: Settings;
  changes: string[];
}

/** Sends "settings" when they change, and "scene" when one is drawn. */
export class Figure extends EventTarget {
  readonly name: string;
  readonly defaults: Settings;
  settings: Settings;
  scene: Scene;
  /** The controls that a link has hidden. */
  hidden: string[] = [];
  /** What Python must have before it can draw this figure, and what else to send it. */
  prepare?: () => Promise<object>;

  private readonly controls: Controls;
  private readonly views = new WeakMap<HTMLElement, PlotView>();
  private visible = false;
  private stale = true;
  private touched = false;
  private requests = 0;

  constructor(
    readonly root: HTMLElement,
    readonly scheduler: Scheduler,
  ) {
    super();
    this.name = root.dataset.figure ?? "";
    const preview: Drawn = JSON.parse(one(root, "script[data-preview]").textContent ?? "");
    this.settings = this.defaults = preview.settings;
    this.scene = preview.scene;
    this.controls = new Controls(root, (name, value) => this.set({ [name]: value }));
    this.controls.show(this.settings);
    this.draw(preview.scene, false);

    if ("readsTables" in root.dataset) {
      this.prepare = () => scheduler.python.load("tables").then(() => ({}));
    }
    root.addEventListener("submit", (event) => event.preventDefault());
    // Safari does not focus a tapped button, and the focus is what shows a chip's formula.
    root.addEventListener("click", ({ target }) =>
      (target as Element).closest<HTMLElement>(".chip")?.focus(),
    );
    onAction(root, "seed", () => this.set({ seed: (Number(this.settings.seed) + 1) % 10_000 }));
    onAction(root, "reset", () => this.open({}));
    new IntersectionObserver(
      (entries) => {
        this.visible = entries[entries.length - 1].isIntersecting;
        if (this.visible && this.stale) this.request();
        scheduler.wake();
      },
      { rootMargin: "200px" },
    ).observe(root);
  }

  set(changes: Settings): void {
    this.settings = { ...this.settings, ...changes };
    this.controls.show(this.settings);
    this.say("");
    this.refresh();
    this.dispatchEvent(new Event("settings"));
  }

  /** The defaults with these changes. Hidden controls stay as their link set them. */
  open(given: Settings): void {
    const fixed = Object.entries(this.settings).filter(([name]) => this.hidden.includes(name));
    this.settings = this.defaults;
    this.set({ ...Object.fromEntries(fixed), ...given });
  }

  /** Start from these settings, unless a link or the reader has set any. */
  adopt(settings: Settings): void {
    if (this.settings !== this.defaults) return;
    this.settings = { ...this.defaults, ...settings };
    this.root.dataset.state = "busy";
    this.controls.show(this.settings);
  }

  hide(names: string[]): void {
    this.hidden = names;
    for (const control of all(this.root, "[data-control]")) {
      control.hidden = names.includes(control.dataset.control ?? "");
    }
  }

  /** Draw again, because of something that the reader did. */
  refresh(): void {
    this.touched = true;
    this.root.dataset.state = "busy";
    this.request();
  }

  /** A new Python knows nothing of what is on show. */
  restarted(): void {
    this.stale = true;
    if (this.root.dataset.state === "error") {
      this.root.dataset.state = this.touched ? "busy" : "preview";
      this.say("");
    }
    if (this.visible || this.touched) this.request();
  }

  say(message: string): void {
    const region = one(this.root, "[data-message]");
    if (region.textContent !== message) region.textContent = message;
  }

  /** Do something that may fail, and tell the reader if it does. */
  async attempt(action: () => Promise<void>): Promise<void> {
    await action().catch((error) => this.say(messageOf(error)));
  }

  view(plot: number): PlotView | undefined {
    const element = this.root.querySelector<HTMLElement>(`[data-plot="${plot}"]`);
    return element ? this.views.get(element) : undefined;
  }

  private async request(): Promise<void> {
    this.stale = false;
    const number = ++this.requests;
    const failed = (cause: string) => {
      if (number !== this.requests) return;
      this.stale = true;
      this.finish("error");
      this.say(cause);
    };
    let more: object | undefined;
    try {
      if (this.prepare) more = await this.prepare();
    } catch (error) {
      return failed(messageOf(error));
    }
    if (number !== this.requests) return;
    this.scheduler.submit<Drawn>(this.name, {
      request: { do: "draw", figure: this.name, settings: this.settings, ...more },
      touched: this.touched,
      wanted: () => this.visible || this.touched,
      progress: (share) => this.showProgress(share),
      failed,
      done: ({ scene, settings, changes }) => {
        this.draw(scene, true);
        if (number !== this.requests) return;
        this.settings = settings;
        this.controls.show(settings);
        if (changes.length) this.say(changes.join(" "));
        this.finish("live");
      },
    });
  }

  private finish(state: string): void {
    this.touched = false;
    this.root.dataset.state = state;
    this.showProgress(0);
  }

  private showProgress(share: number): void {
    one(this.root, ".progress").style.scale = `${share} 1`;
  }

  private draw(scene: Scene, atOnce: boolean): void {
    this.scene = scene;
    for (const [name, html] of Object.entries(scene.html ?? {})) {
      patch(one(this.root, `[data-region="${name}"]`), html);
    }
    all(this.root, "[data-plot]").forEach((element, i) => {
      const view = this.views.get(element) ?? this.addView(element, i);
      view.show(scene.plots[i], atOnce);
    });
    for (const control of all(this.root, "[data-control]")) {
      const unused = scene.extras.unused?.includes(control.dataset.control ?? "");
      control.classList.toggle("unused", unused ?? false);
    }
    const link = this.root.querySelector<HTMLAnchorElement>("a[data-lab-link]");
    if (link && scene.lab) link.href = formatLink({ id: "lab", settings: scene.lab });
    this.dispatchEvent(new Event("scene"));
  }

  private addView(element: HTMLElement, plot: number): PlotView {
    const view = new PlotView(element, {
      drag: (name, value) => {
        if (this.hidden.includes(name)) return;
        const snapped = this.controls.snap(name, value);
        if (snapped !== this.settings[name]) this.set({ [name]: snapped });
      },
      probe: async (across, up) => {
        if (this.root.dataset.state !== "live") return "";
        const request = { do: "probe", job: this.name, plot, across, up };
        return (await this.scheduler.ask<{ text: string }>(request)).text;
      },
    });
    this.views.set(element, view);
    return view;
  }
}
