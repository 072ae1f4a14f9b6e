// Makes a figure's part of the document show its state.
import { Controls } from "./controls";
import { all, one, patch } from "./dom";
import { PlotView } from "./draw/plot";
import { formatLink, parseLink } from "./link";
import type { Scene, Settings } from "./scene";
import type { FigureState } from "./state";

/** Numbers may trail a moving control by this long. After that they are taken off show. */
const LAG_MS = 300;

interface Handlers {
  set(changes: Settings): void;
  probe(plot: number, across: number, up: number): Promise<string>;
}

export class FigureView {
  readonly controls: Controls;
  private readonly plots = new WeakMap<HTMLElement, PlotView>();
  private scene?: Scene;
  private lag?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly root: HTMLElement,
    private readonly state: FigureState,
    private readonly handlers: Handlers,
  ) {
    this.controls = new Controls(root, handlers.set);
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
    if (state.status !== "busy") this.progress(0);

    if (state.isCurrent || !promptly || state.status === "error") {
      this.endLag();
      root.toggleAttribute("data-outdated", !state.isCurrent);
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

  private endLag(): void {
    clearTimeout(this.lag);
    this.lag = undefined;
  }

  /** Offer nothing that would move a hidden control: no phrase, tool or handle on a plot. */
  private offerControls(): void {
    const { state, root } = this;
    for (const control of all(root, "[data-control]")) {
      const name = control.dataset.control ?? "";
      control.hidden = state.hidden.includes(name);
      control.classList.toggle("unused", state.shown.scene.extras.unused?.includes(name) ?? false);
    }
    for (const tool of all(root, "[data-needs]")) {
      tool.classList.toggle("barred", !state.allows(JSON.parse(tool.dataset.needs ?? "")));
    }
    for (const phrase of all<HTMLAnchorElement>(root, "[data-try]")) {
      const link = phrase.dataset.try ?? "";
      const { v: _, ...settings } = parseLink(link).settings;
      if (!state.allows(settings)) phrase.removeAttribute("href");
      else if (!phrase.href) phrase.href = link;
    }
    for (const caption of all(root, "figcaption:has([data-try])")) {
      caption.hidden = !caption.querySelector("[data-try][href]");
    }
    state.shown.scene.plots.forEach(({ drag }, i) => {
      this.plot(i)?.allowDrag(!state.hidden.includes(drag?.setting ?? ""));
    });
  }

  private draw(scene: Scene): void {
    const isFirst = !this.scene; // and then the plots have no size yet
    this.scene = scene;
    this.endLag();
    for (const [name, html] of Object.entries(scene.html ?? {})) {
      patch(one(this.root, `[data-region="${name}"]`), html);
    }
    all(this.root, "[data-plot]").forEach((element, i) => {
      (this.plots.get(element) ?? this.addPlot(element, i)).show(scene.plots[i], !isFirst);
    });
    const link = this.root.querySelector<HTMLAnchorElement>("a[data-lab-link]");
    if (link && scene.lab) link.href = formatLink({ id: "lab", settings: scene.lab });
  }

  private addPlot(element: HTMLElement, number: number): PlotView {
    const plot = new PlotView(element, {
      drag: (name, value) => {
        const stop = this.controls.snap(name, value);
        if (stop !== this.state.settings[name]) this.handlers.set({ [name]: stop });
      },
      probe: (across, up) => this.handlers.probe(number, across, up),
    });
    this.plots.set(element, plot);
    return plot;
  }
}
