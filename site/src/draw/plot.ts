// One plot: shading, marks, boundaries and axes in layers, each redrawn only when it has changed.
import { minIndex } from "d3-array";
import { type Plot, unpack } from "../scene";
import { drawAxes, type Frame, frameOf } from "./frame";
import { drawMark } from "./marks";
import { theme } from "./palette";
import { drawBoundaries, drawShading } from "./shading";

interface Handlers {
  drag(setting: string, value: number): void;
  probe(across: number, up: number): Promise<string>;
}

export class PlotView {
  private readonly under = document.createElement("canvas");
  private readonly over = document.createElement("canvas");
  private readonly lines = document.createElement("canvas");
  private readonly svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  private readonly tip = document.createElement("div");
  private readonly drawn = new Map<Element, string>();
  private plot?: Plot;
  private frame?: Frame;
  private box = { width: 0, height: 0, em: 0 };
  private pointer?: PointerEvent;
  private touchedAt?: number;
  private draggable = false;
  private probing = false;
  private leastDensity = 1;

  constructor(
    readonly element: HTMLElement,
    private readonly handlers: Handlers,
  ) {
    this.tip.className = "probe";
    element.replaceChildren(this.under, this.over, this.lines, this.svg, this.tip);
    new ResizeObserver(() => setTimeout(() => this.resize())).observe(element);
    const restyle = () => {
      if (!element.isConnected) return theme.removeEventListener("change", restyle);
      this.drawn.clear();
      this.resize();
    };
    theme.addEventListener("change", restyle);
    element.addEventListener("pointerdown", (event) => {
      if (this.draggable) element.setPointerCapture(event.pointerId);
      this.touchedAt = event.pointerType === "touch" ? event.clientX : undefined;
      this.point(event);
    });
    element.addEventListener("pointermove", (event) => this.point(event));
    element.addEventListener("pointerleave", (event) => {
      this.pointer = undefined;
      if (event.pointerType !== "touch") this.tip.textContent = "";
    });
  }

  show(plot: Plot, atOnce: boolean): void {
    this.plot = plot;
    this.tip.textContent = "";
    if (atOnce) this.box.width ? this.draw() : this.resize();
  }

  allowDrag(allowed: boolean): void {
    const drag = allowed ? this.plot?.drag : undefined;
    this.draggable = Boolean(drag);
    this.element.dataset.drag = drag ? (drag.y ? "free" : "across") : "";
  }

  /** Draw with at least this many pixels to a CSS pixel. */
  sharpen(density: number): void {
    this.leastDensity = density;
    this.draw();
  }

  private get density(): number {
    return Math.max(this.leastDensity, devicePixelRatio);
  }

  /** Where a pointer is, in the axes' units, if it is inside them. */
  locate(event: PointerEvent): [number, number] | undefined {
    if (!this.frame) return;
    const [x, y] = this.pixels(event);
    const inside = this.shares(event, this.frame).every((share) => share >= 0 && share <= 1);
    return inside ? [this.frame.x.invert(x), this.frame.y.invert(y)] : undefined;
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.element;
    this.box = { width, height, em: Number.parseFloat(getComputedStyle(this.element).fontSize) };
    this.draw();
  }

  private draw(): void {
    const { width, height, em } = this.box;
    if (!this.plot || !width) return;
    // On a very small map, the picture needs the room more than the numbers do.
    const bare = this.plot.shading && width < 18 * em;
    const [x, y] = [this.plot.x, this.plot.y].map((axis) => (bare ? { ...axis, ticks: [] } : axis));
    const plot = { ...this.plot, x, y };
    const frame = frameOf(plot, width, height, em);
    this.frame = frame;
    const layout = JSON.stringify([this.box, this.density, plot.x, plot.y]);
    const changed = (layer: Element, contents: string) => {
      const same = this.drawn.get(layer) === layout + contents;
      this.drawn.set(layer, layout + contents);
      return !same;
    };

    const { shading, marks } = plot;
    if (changed(this.under, shading ? shading.cells + shading.raw + shading.best : "")) {
      this.under.hidden = this.lines.hidden = !shading;
      if (shading) {
        this.paint(this.under, frame, 0, (to) => drawShading(to, shading, frame));
        this.paint(this.lines, frame, 0, (to) => drawBoundaries(to, shading, frame));
      }
    }
    if (changed(this.over, JSON.stringify(marks))) {
      this.paint(this.over, frame, shading ? 0 : 0.55 * em, (to) => {
        for (const mark of marks) drawMark(to, mark, frame);
      });
    }
    if (changed(this.svg, JSON.stringify(marks.filter((mark) => mark.text)))) {
      this.svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
      drawAxes(this.svg, plot, frame);
    }
  }

  private paint(
    canvas: HTMLCanvasElement,
    frame: Frame,
    spill: number,
    draw: (to: CanvasRenderingContext2D) => void,
  ): void {
    const [width, height] = [this.box.width, this.box.height].map((n) =>
      Math.round(n * this.density),
    );
    // Setting the size clears the canvas. `clearRect` would print as white over the layers below.
    Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    if (!context) return;
    context.scale(width / this.box.width, height / this.box.height);
    context.beginPath();
    context.rect(
      frame.left - spill,
      frame.top - spill,
      frame.width + 2 * spill,
      frame.height + 2 * spill,
    );
    context.clip();
    draw(context);
  }

  private pixels(event: PointerEvent): [number, number] {
    const { left, top } = this.element.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  private shares(event: PointerEvent, frame: Frame): [number, number] {
    const [x, y] = this.pixels(event);
    return [(x - frame.left) / frame.width, 1 - (y - frame.top) / frame.height];
  }

  private point(event: PointerEvent): void {
    const { plot, frame } = this;
    if (!plot || !frame) return;
    if (plot.drag && this.element.hasPointerCapture(event.pointerId)) {
      // A finger may only be scrolling the page, so it drags once it has moved sideways.
      if (Math.abs(event.clientX - (this.touchedAt ?? -Infinity)) < 10) return;
      this.touchedAt = undefined;
      const [x, y] = this.pixels(event);
      const { setting, values } = plot.drag;
      const [xs, ys] = [unpack(plot.drag.x).map(frame.x), unpack(plot.drag.y).map(frame.y)];
      const value = values?.[minIndex(xs, (at, i) => Math.hypot(at - x, ys[i] - y))];
      this.handlers.drag(setting, value ?? frame.x.invert(x));
    } else if (plot.probe) {
      this.pointer = event;
      this.probe(frame);
    }
  }

  /** Ask for the score under the pointer, one question at a time. */
  private async probe(frame: Frame): Promise<void> {
    const event = this.pointer;
    if (this.probing || !event) return;
    this.probing = true;
    const [across, up] = this.shares(event, frame);
    const text = this.locate(event) ? await this.handlers.probe(across, up).catch(() => "") : "";
    this.probing = false;
    if (!this.pointer && event.pointerType !== "touch") return;
    this.tip.textContent = text;
    this.tip.classList.toggle("low", up > 0.75);
    if (this.pointer !== event) this.probe(frame);
  }
}
