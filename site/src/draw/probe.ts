// The score at one spot of a map, and how the trees voted: by pointer, by tap or by arrow keys.
import type { Frame } from "./frame";

/** Across and up, each from 0 to 1. */
export type Spot = [number, number];

export interface Answer {
  lines: string[];
  votes: boolean[];
}

const ARROWS: Record<string, Spot> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};

function element(tag: string, className: string, text = ""): HTMLElement {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

export class Probe {
  readonly tip = element("div", "probe");
  readonly cursor = element("div", "cursor");
  private spot?: Spot;
  private asking = false;

  constructor(
    plot: HTMLElement,
    private readonly frame: () => Frame | undefined,
    private readonly ask: (spot: Spot) => Promise<Answer | undefined>,
    private readonly onMove: (spot?: Spot) => void,
  ) {
    this.cursor.hidden = true;
    let byKeyboard = false;
    plot.addEventListener("focus", () => {
      byKeyboard = plot.matches(":focus-visible");
      this.tip.setAttribute("aria-live", byKeyboard ? "polite" : "off");
      if (byKeyboard) this.move([0.5, 0.5]);
    });
    plot.addEventListener("blur", () => this.move());
    plot.addEventListener("keydown", (event) => {
      const way = ARROWS[event.key];
      if (!way || !byKeyboard) return;
      event.preventDefault();
      event.stopPropagation(); // or the slide would change
      const [from, step] = [this.spot ?? [0.5, 0.5], event.shiftKey ? 0.1 : 0.025];
      this.move(from.map((at, i) => Math.min(1, Math.max(0, at + step * way[i]))) as Spot);
    });
  }

  move(spot?: Spot): void {
    this.spot = spot;
    this.onMove(spot);
    const frame = this.frame();
    this.cursor.hidden = !spot;
    if (spot && frame) {
      const [x, y] = [frame.left + spot[0] * frame.width, frame.top + (1 - spot[1]) * frame.height];
      this.cursor.style.translate = `${x}px ${y}px`;
      this.answer();
    } else this.tip.replaceChildren();
  }

  /** The scene has changed, so the last answer no longer holds. */
  renew(): void {
    this.tip.replaceChildren();
    if (this.spot) queueMicrotask(() => this.answer());
  }

  /** One question at a time. */
  private async answer(): Promise<void> {
    const { spot } = this;
    if (this.asking || !spot) return;
    this.asking = true;
    const { lines = [], votes = [] } = (await this.ask(spot).catch(() => undefined)) ?? {};
    this.asking = false;
    if (!this.spot) return;
    const strip = element("div", "votes");
    strip.append(...votes.map((vote) => element("i", vote ? "for" : "")));
    this.tip.replaceChildren(...lines.map((line) => element("div", "", line)));
    if (votes.length) this.tip.append(strip);
    this.tip.classList.toggle("low", spot[1] > 0.55);
    if (this.spot !== spot) this.answer();
  }
}
