// Points, lines and boxes on a canvas. A mark's style is a colour's name, then any modifiers.
import {
  curveLinear,
  curveStepBefore,
  line,
  type SymbolType,
  symbolCircle,
  symbolDiamond2,
  symbolTimes,
} from "d3-shape";
import { type Mark, unpack } from "../scene";
import type { Frame } from "./frame";
import { styleValue } from "./palette";

type Context = CanvasRenderingContext2D;

interface Look {
  radius: number;
  symbol?: SymbolType;
  hollow?: boolean;
  outlined?: boolean;
  alpha?: number;
}

const POINTS: Record<string, Look> = {
  negative: { radius: 1.5, alpha: 0.6 },
  unused: { radius: 1.3 },
  positive: { radius: 3.7, symbol: symbolDiamond2, outlined: true },
  synthetic: { radius: 2.3, hollow: true, alpha: 0.85 },
  removed: { radius: 4.5, symbol: symbolTimes, hollow: true },
  tested: { radius: 7, hollow: true },
  handle: { radius: 6.5, outlined: true },
  fold: { radius: 4, alpha: 0.65 },
};
const DOT: Look = { radius: 4.5, outlined: true };
const SIZES: Record<string, number> = { small: 0.72, large: 1.45, huge: 1.8 };
const WIDTHS: Record<string, number> = { guide: 1.2, branch: 1.2, synthetic: 0.8, ghost: 1.6 };
const DASHES: Record<string, number[]> = { guide: [4, 4], best: [6, 4] };

const person: SymbolType = {
  draw(path, area) {
    const r = Math.sqrt(area / Math.PI);
    path.moveTo(0.45 * r, -0.6 * r);
    path.arc(0, -0.6 * r, 0.45 * r, 0, 2 * Math.PI);
    path.moveTo(-0.8 * r, r);
    path.arc(0, 0.75 * r, 0.8 * r, Math.PI, 0);
    path.lineTo(0.8 * r, r);
  },
};

export function drawMark(context: Context, mark: Mark, frame: Frame): void {
  const [name, modifier] = mark.style.split(" ");
  const [xs, ys] = [unpack(mark.x).map(frame.x), unpack(mark.y).map(frame.y)];
  const [x2, y2] = [unpack(mark.x2).map(frame.x), unpack(mark.y2).map(frame.y)];
  // Marks grow with the plot, but more slowly, to stay legible on a phone and on a projector.
  const zoom = Math.sqrt((Math.max(frame.height, frame.width / 2) / 340) * (frame.em / 13));
  context.save();
  context.fillStyle = context.strokeStyle = styleValue(name);
  context.lineJoin = "round";
  context.beginPath();
  if (mark.kind === "points") {
    drawPoints(context, mark, xs, ys, zoom, frame);
  } else if (mark.kind === "boxes") {
    context.globalAlpha = modifier === "pale" ? 0.35 : 1;
    for (const [i, x] of xs.entries()) context.rect(x, ys[i], x2[i] - x, y2[i] - ys[i]);
    context.fill();
  } else if (mark.kind !== "text") {
    context.lineWidth = (modifier === "bold" ? 3.5 : (WIDTHS[name] ?? 2)) * Math.max(zoom, 0.85);
    context.globalAlpha = name === "synthetic" ? 0.5 : 1;
    context.setLineDash(DASHES[name] ?? []);
    if (mark.kind === "segments") {
      xs.forEach((x, i) => {
        context.moveTo(x, ys[i]);
        context.lineTo(x2[i], y2[i]);
      });
    } else {
      const curve = mark.kind === "steps" ? curveStepBefore : curveLinear;
      line<number>(
        (x) => x,
        (_, i) => ys[i],
      )
        .curve(curve)
        .context(context)(xs);
    }
    context.stroke();
  }
  context.restore();
}

function drawPoints(
  context: Context,
  mark: Mark,
  xs: number[],
  ys: number[],
  zoom: number,
  frame: Frame,
): void {
  const [name, modifier] = mark.style.split(" ");
  const ill = name === "positive";
  const look: Look =
    modifier === "person"
      ? { radius: frame.width / (ill ? 84 : 104) / zoom, symbol: person, alpha: ill ? 1 : 0.6 }
      : (POINTS[name] ?? DOT);
  const crowd = look.outlined || look.hollow ? Math.min(1, (150 / xs.length) ** 0.2) : 1;
  const radius = look.radius * zoom * crowd * (SIZES[modifier] ?? 1);
  const sizes = unpack(mark.size);
  context.globalAlpha = look.alpha ?? 1;
  context.lineWidth = look.hollow ? Math.min(1.8, radius / 2.4) : Math.min(1.2, radius / 4);
  if (look.outlined) context.strokeStyle = styleValue("paper");

  const base = context.getTransform();
  xs.forEach((x, i) => {
    context.setTransform(base.a, 0, 0, base.d, x * base.a, ys[i] * base.d);
    context.beginPath();
    (look.symbol ?? symbolCircle).draw(context, Math.PI * (radius * (sizes[i] ?? 1)) ** 2);
    if (!look.hollow) context.fill();
    if (look.hollow || look.outlined) context.stroke();
  });
}
