// One plot: shading, marks, boundaries and axes in layers, each redrawn only when it has changed.
import { minIndex } from "d3-array";
import { type Mark, type Plot, unpack } from "../scene";
import { drawAxes, type Frame, frameOf } from "./frame";
import { drawMark } from "./marks";
import { allowed, isPainted, journey, MOTION_MS, type Motion, type Placed, place } from "./motion";
import { Overlay } from "./overlay";
import { theme } from "./palette";
import { type Answer, Probe, type Spot } from "./probe";
import { drawBoundaries, drawShading } from "./shading";

const CROWD = 200;

interface Handlers {
  drag(values: Record<string, number>): void;
  probe(spot: Spot): Promise<Answer | undefined>;
  /** The reader is pointing at a linked box, or at none. */
  link(id: number | undefined): void;
}

export class PlotView {
  readonly overlay = new Overlay();
  private readonly under = document.createElement("canvas");
  private readonly over = document.createElement("canvas");
  private readonly lines = document.createElement("canvas");
  private readonly svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  private readonly probe: Probe;
  private readonly drawn = new Map<Element, string>();
  private plot?: Plot;
  private frame?: Frame;
  private box = { width: 0, height: 0, em: 0 };
  /** The marks as they stand, which may be part of the way to the scene's. */
  private placed: Placed[] = [];
  private nextFrame = 0;
  /** Where a finger came down, until it is known to be dragging and not scrolling. */
  private touchedAt?: number;
  private draggable = false;
  private leastDensity = 1;
  private isNear = false;

  constructor(
    readonly element: HTMLElement,
    private readonly handlers: Handlers,
  ) {
    this.probe = new Probe(
      element,
      () => this.frame,
      handlers.probe,
      (spot) => this.pointAt(spot),
    );
    this.svg.setAttribute("aria-hidden", "true");
    const { overlay, probe } = this;
    overlay.element.append(probe.cursor);
    element.replaceChildren(
      this.under,
      this.over,
      this.lines,
      overlay.element,
      this.svg,
      probe.tip,
    );
    new ResizeObserver(() => setTimeout(() => this.resize())).observe(element);
    new IntersectionObserver(
      (entries) => this.approach(entries[entries.length - 1].isIntersecting),
      { root: document, rootMargin: "100%" },
    ).observe(element);
    this.whileInPage(window, "beforeprint", () => this.approach(true));
    this.whileInPage(theme, "change", () => {
      this.drawn.clear();
      this.resize();
    });
    element.addEventListener("pointerdown", (event) => {
      if (this.draggable) element.setPointerCapture(event.pointerId);
      const mayScroll =
        event.pointerType === "touch" && !(event.target as Element).matches(".grip");
      this.touchedAt = mayScroll ? event.clientX : undefined;
      this.point(event);
    });
    element.addEventListener("pointermove", (event) => this.point(event));
    element.addEventListener("pointercancel", () => probe.move());
    element.addEventListener("pointerleave", ({ pointerType }) => {
      if (pointerType !== "touch") probe.move();
    });
  }

  /** Without a `motion` it is drawn once the plot has a size. */
  show(plot: Plot, motion?: Motion): void {
    this.plot = plot;
    this.probe.renew();
    if (motion) this.box.width ? this.draw(allowed(motion)) : this.resize();
  }

  allowDrag(allow: boolean): void {
    const drag = allow ? this.plot?.drag : undefined;
    this.draggable = Boolean(drag);
    this.element.dataset.drag = drag ? (drag.y || drag.up ? "free" : "across") : "";
  }

  /** Draw at rest, with at least this many pixels to a CSS pixel. */
  sharpen(density: number): void {
    this.leastDensity = density;
    this.drawn.clear();
    for (const animation of this.element.getAnimations({ subtree: true })) animation.finish();
    this.draw();
  }

  /** Where a pointer is, in the axes' units, if it is inside them. */
  locate(event: PointerEvent): [number, number] | undefined {
    const [x, y] = this.pixels(event);
    return this.frame && this.spot(event) && [this.frame.x.invert(x), this.frame.y.invert(y)];
  }

  /** On a phone, every plot at full sharpness would take hundreds of megabytes. */
  private get density(): number {
    return Math.max(this.leastDensity, this.isNear ? devicePixelRatio : 1);
  }

  private approach(isNear: boolean): void {
    const before = this.density;
    this.isNear = isNear;
    if (this.density !== before) this.draw();
  }

  private whileInPage(target: EventTarget, type: string, act: () => void): void {
    const heard = () =>
      this.element.isConnected ? act() : target.removeEventListener(type, heard);
    target.addEventListener(type, heard);
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.element;
    this.box = { width, height, em: Number.parseFloat(getComputedStyle(this.element).fontSize) };
    this.draw();
  }

  private draw(motion: Motion = "none"): void {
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
      if (motion === "all") for (const layer of [this.under, this.lines]) crossFade(layer);
      this.under.hidden = this.lines.hidden = !shading;
      if (shading) {
        this.paint(this.under, frame, 0, (to) => drawShading(to, shading, frame));
        this.paint(this.lines, frame, 0, (to) => drawBoundaries(to, shading, frame));
      }
    }
    const placed = place(marks, frame);
    this.element.dataset.motion = motion;
    this.overlay.show(placed);
    if (changed(this.over, JSON.stringify(marks.filter(isPainted)))) {
      this.moveTo(placed, motion, frame, shading ? 0 : 0.55 * em);
    }
    if (changed(this.svg, JSON.stringify(marks.filter((mark) => mark.text)))) {
      this.svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
      drawAxes(this.svg, plot, frame);
    }
  }

  private moveTo(end: Placed[], motion: Motion, frame: Frame, spill: number): void {
    const way = motion === "none" ? undefined : journey(this.placed, end, motion);
    const began = performance.now();
    // A crowd that stays put or only fades is drawn once, and then copied to each frame.
    const crowds = new Map<Mark, HTMLCanvasElement>();
    const draw = (to: CanvasRenderingContext2D, placed: Placed) => {
      if (!way || placed.gliding || placed.x.length < CROWD || !placed.alpha) {
        return drawMark(to, placed, frame);
      }
      const crowd = crowds.get(placed.mark) ?? document.createElement("canvas");
      if (!crowds.has(placed.mark)) {
        this.paint(crowd, frame, spill, (on) => drawMark(on, { ...placed, alpha: 1 }, frame));
        crowds.set(placed.mark, crowd);
      }
      to.globalAlpha = placed.alpha;
      to.drawImage(crowd, 0, 0, this.box.width, this.box.height);
    };
    const step = () => {
      if (!this.box.width) return this.drawn.clear(); // It has been hidden on its way.
      const share = (performance.now() - began) / MOTION_MS;
      this.placed = way && share < 1 ? way(share) : end;
      this.paint(this.over, frame, spill, (to) => {
        for (const placed of this.placed) draw(to, placed);
      });
      if (this.placed !== end) this.nextFrame = requestAnimationFrame(step);
    };
    cancelAnimationFrame(this.nextFrame);
    // A glide begins with the picture that is there already.
    if (way && motion === "all") this.nextFrame = requestAnimationFrame(step);
    else step();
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

  private spot(event: PointerEvent): Spot | undefined {
    if (!this.frame) return;
    const [[x, y], { left, top, width, height }] = [this.pixels(event), this.frame];
    const spot: Spot = [(x - left) / width, 1 - (y - top) / height];
    return spot.every((share) => share >= 0 && share <= 1) ? spot : undefined;
  }

  private pointAt(spot?: Spot): void {
    if (!this.frame || !spot) {
      this.handlers.link(undefined);
      return;
    }
    const { left, top, width, height } = this.frame;
    this.handlers.link(this.overlay.linkAt(left + spot[0] * width, top + (1 - spot[1]) * height));
  }

  private point(event: PointerEvent): void {
    const { plot, frame } = this;
    if (!plot || !frame) return;
    // A finger may only be scrolling the page or tapping, so it drags once it has moved sideways.
    const isSure = Math.abs(event.clientX - (this.touchedAt ?? -Infinity)) >= 10;
    if (plot.drag && isSure && this.element.hasPointerCapture(event.pointerId)) {
      this.touchedAt = undefined;
      this.probe.move();
      const [x, y] = this.pixels(event);
      const { setting, up, values } = plot.drag;
      const [xs, ys] = [unpack(plot.drag.x).map(frame.x), unpack(plot.drag.y).map(frame.y)];
      const nearest = values?.[minIndex(xs, (at, i) => Math.hypot(at - x, (ys[i] ?? y) - y))];
      this.handlers.drag({
        ...(setting && { [setting]: nearest ?? frame.x.invert(x) }),
        ...(up && { [up]: frame.y.invert(y) }),
      });
    } else if (plot.probe) this.probe.move(this.spot(event));
    else this.pointAt(this.spot(event));
  }
}

/** Call this before a layer is repainted: a copy of it fades out as the layer fades in. */
function crossFade(layer: HTMLCanvasElement): void {
  if (!layer.hidden && layer.width) {
    const { width, height } = layer;
    const copy = Object.assign(document.createElement("canvas"), { width, height });
    copy.getContext("2d")?.drawImage(layer, 0, 0);
    layer.after(copy);
    const fading = copy.animate({ opacity: [1, 0] }, { duration: MOTION_MS, fill: "forwards" });
    fading.onfinish = () => copy.remove();
  }
  layer.animate({ opacity: [0, 1] }, MOTION_MS);
}
