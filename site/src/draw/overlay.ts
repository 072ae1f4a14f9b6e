// What lies over a plot to direct the eye or the hand: rings, lit boxes and grips.
import { least } from "d3-array";
import type { Placed } from "./motion";

type Box = [left: number, top: number, right: number, bottom: number];

const RING_GAP = 8;

function around(xs: number[], ys: number[], gap = 0): Box {
  return [
    Math.min(...xs) - gap,
    Math.min(...ys) - gap,
    Math.max(...xs) + gap,
    Math.max(...ys) + gap,
  ];
}

export class Overlay {
  readonly element = document.createElement("div");
  private placed: Placed[] = [];
  private keys: string[] = [];
  private lit?: number;

  constructor() {
    this.element.className = "overlay";
  }

  show(placed: Placed[]): void {
    this.placed = placed;
    // A finger on a handle drags it any way. Anywhere else it may scroll the page.
    const handles = placed.filter(({ mark }) => mark.kind === "points" && mark.style === "handle");
    this.put(
      "grip",
      handles.flatMap(({ x, y }) => (x.length ? [around(x, y, 22)] : [])),
    );
    this.ring(this.keys, true);
    this.light(this.lit);
  }

  /** Ring the marks with these keys. */
  ring(keys: string[], moved = false): void {
    if (!moved && String(keys) === String(this.keys)) return;
    this.keys = keys;
    const boxes = keys.flatMap((key) => {
      const marks = this.placed.filter(({ mark }) => mark.key === key);
      const far = ({ mark }: Placed, ends: number[]) => (mark.kind === "points" ? [] : ends);
      const xs = marks.flatMap((placed) => [...placed.x, ...far(placed, placed.x2)]);
      const ys = marks.flatMap((placed) => [...placed.y, ...far(placed, placed.y2)]);
      const isBox = marks.every(({ mark }) => mark.kind === "boxes");
      return xs.length ? [around(xs, ys, isBox ? RING_GAP / 3 : RING_GAP + 3)] : [];
    });
    this.put("ring", boxes);
  }

  /** The id of the smallest linked box at this pixel. */
  linkAt(x: number, y: number): number | undefined {
    const under = this.links().filter(([, [l, t, r, b]]) => l <= x && x <= r && t <= y && y <= b);
    return least(under, ([, [l, t, r, b]]) => (r - l) * (b - t))?.[0];
  }

  light(id: number | undefined): void {
    this.lit = id;
    this.put(
      "lit",
      this.links().flatMap(([each, box]) => (each === id ? [box] : [])),
    );
  }

  private links(): [number, Box][] {
    return this.placed
      .filter(({ mark }) => mark.style === "link")
      .flatMap(({ ids, x, y, x2, y2 }) =>
        ids.map((id, i): [number, Box] => [id, around([x[i], x2[i]], [y[i], y2[i]])]),
      );
  }

  /** Elements are reused, so that a ring glides to its next place and a held grip stays held. */
  private put(kind: string, boxes: Box[]): void {
    const present = [...this.element.querySelectorAll<HTMLElement>(`.${kind}`)];
    for (const spare of present.slice(boxes.length)) spare.remove();
    boxes.forEach(([left, top, right, bottom], i) => {
      const box = present[i] ?? this.element.appendChild(document.createElement("div"));
      box.className = kind;
      box.style.cssText = `left:${left}px;top:${top}px;width:${right - left}px;height:${bottom - top}px`;
    });
  }
}
