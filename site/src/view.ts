// Makes a figure's part of the document show its state.
import { Controls } from "./controls";
import { all, one, patch } from "./dom";
import { PlotView } from "./draw/plot";
import type { Answer, Spot } from "./draw/probe";
import { formatLink } from "./link";
import type { Scene, Settings } from "./scene";
import { differing, type FigureState } from "./state";

/** Numbers may trail a moving control by this long. After that they are taken off show. */
const LAG_MS = 300;

interface Handlers {
  set(changes: Settings): void;
  probe(plot: number, spot: Spot): Promise<Answer | undefined>;
}

export class FigureView {
  readonly controls: Controls;
  private readonly plots = new WeakMap<HTMLElement, PlotView>();
  private scene?: Scene;
  /** Whether the scene on its way follows a moving hand, and so must not be held up. */
  private dragging = false;
  private lag?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly root: HTMLElement,
    private readonly state: FigureState,
    private readonly handlers: Handlers,
  ) {
    this.controls = new Controls(root, (changes, isDrag) => {
      this.dragging = isDrag;
      handlers.set(changes);
    });
    root.addEventListener("pointermove", ({ buttons, target }) => {
      if (buttons && (target as Element).closest(".panels")) this.dragging = true;
    });
    root.addEventListener("focusin", ({ target }) => this.uncover(target as Element));
    root.addEventListener("submit", (event) => event.preventDefault());
    // Safari does not focus a tapped button, and the focus is what shows a chip's formula.
    root.addEventListener("click", ({ target }) =>
      (target as Element).closest<HTMLElement>(".chip")?.focus(),
    );
  }

  /** `promptly` says that Python is there to answer, so that a new scene may be only a frame away. */
  render(promptly: boolean): void {
    const { state, root } = this;
    if (state.shown.scene !== this.scene) this.draw(state.shown.scene);
    this.controls.show(state.settings);
    this.offerControls();
    if (root.dataset.state !== state.status) root.dataset.state = state.status;
    if (state.status !== "busy") {
      this.progress(0);
      this.dragging = false;
    }

    if (!state.isOutdated || !promptly || state.status === "error") {
      this.endLag();
      root.toggleAttribute("data-outdated", state.isOutdated);
    } else {
      this.lag ??= setTimeout(() => root.toggleAttribute("data-outdated", true), LAG_MS);
    }
  }

  say(message: string, offerRetry = false): void {
    const region = one(this.root, "[data-message]");
    if (region.textContent !== message) region.textContent = message;
    one(this.root, ".notice [data-action=retry]").hidden = !offerRetry;
  }

  progress(share: number): void {
    one(this.root, ".progress").style.scale = `${share} 1`;
  }

  plot(number: number): PlotView | undefined {
    const element = this.root.querySelector<HTMLElement>(`[data-plot="${number}"]`);
    return element ? this.plots.get(element) : undefined;
  }

  /** Ring the marks with these keys, and outline the chips with these names. */
  pointOut(names: string[]): void {
    for (const plot of this.everyPlot()) plot.overlay.ring(names);
    for (const chip of all(this.root, "[data-metric]")) {
      chip.classList.toggle("pointed", names.includes(chip.dataset.metric ?? ""));
    }
  }

  private everyPlot(): PlotView[] {
    return all(this.root, "[data-plot]").flatMap((element) => this.plots.get(element) ?? []);
  }

  /** A browser scrolls the focus into the window, but may leave it under a panel that has stuck. */
  private uncover(focus: Element): void {
    if (!focus.matches(":focus-visible")) return;
    const stuck = all(this.root, ".panels, .panel").find(
      (panel) => getComputedStyle(panel).position === "sticky" && panel.offsetHeight,
    );
    if (!stuck || stuck.contains(focus)) return;
    requestAnimationFrame(() => {
      const [cover, box] = [stuck, focus].map((element) => element.getBoundingClientRect());
      if (box.top < cover.bottom && box.bottom > cover.top)
        scrollBy(0, box.top - cover.bottom - 32);
    });
  }

  private endLag(): void {
    clearTimeout(this.lag);
    this.lag = undefined;
  }

  /** Offer nothing that would move a hidden control: no tool, and no handle on a plot. */
  private offerControls(): void {
    const { state, root } = this;
    for (const control of all(root, "[data-control]")) {
      const name = control.dataset.control ?? "";
      control.hidden = state.hidden.includes(name);
      control.classList.toggle("unused", state.shown.scene.extras.unused?.includes(name) ?? false);
    }
    // Some settings are the rules of the game, and are told even when they cannot be changed.
    for (const line of all(root, "[data-fixed]")) {
      const fixed = line.dataset.fixed?.split(" ").filter((name) => state.hidden.includes(name));
      line.textContent = this.controls.describe(fixed ?? []);
    }
    for (const tool of all(root, "[data-needs]")) {
      tool.classList.toggle("barred", !state.allows(JSON.parse(tool.dataset.needs ?? "")));
    }
    state.shown.scene.plots.forEach(({ drag }, i) => {
      const moved = [drag?.setting, drag?.up];
      this.plot(i)?.allowDrag(moved.some((name) => name && !state.hidden.includes(name)));
    });
  }

  private draw(scene: Scene): void {
    const motion = this.scene && (this.dragging ? "ids" : "all"); // At first, plots have no size.
    this.scene = scene;
    this.endLag();
    for (const [name, html] of Object.entries(scene.html ?? {})) {
      patch(one(this.root, `[data-region="${name}"]`), html);
    }
    all(this.root, "[data-plot]").forEach((element, i) => {
      (this.plots.get(element) ?? this.addPlot(element, i)).show(scene.plots[i], motion);
    });
    const link = this.root.querySelector<HTMLAnchorElement>("a[data-lab-link]");
    if (link && scene.lab) link.href = formatLink({ id: "lab", settings: scene.lab });
  }

  private addPlot(element: HTMLElement, number: number): PlotView {
    const plot = new PlotView(element, {
      drag: (values) => {
        const stops = Object.entries(values).map(([n, value]) => [n, this.controls.snap(n, value)]);
        const changes = Object.fromEntries(stops);
        if (!differing(changes, this.state.settings).length) return;
        this.dragging = true;
        this.handlers.set(changes);
      },
      probe: (spot) => this.handlers.probe(number, spot),
      link: (id) => {
        for (const each of this.everyPlot()) each.overlay.light(id);
      },
    });
    this.plots.set(element, plot);
    return plot;
  }
}
