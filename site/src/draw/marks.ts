// Points, lines and boxes on a canvas. A mark's style is a colour's name, then any modifiers.
import {
  curveLinear,
  curveStepBefore,
  line,
  type SymbolType,
  symbolDiamond2,
  symbolTimes,
} from "d3-shape";
import type { Frame } from "./frame";
import { isPainted, type Placed } from "./motion";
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

const bell: SymbolType = {
  draw(path, area) {
    const r = Math.sqrt(area / Math.PI);
    path.moveTo(-r, 0.62 * r);
    path.bezierCurveTo(-0.45 * r, 0.2 * r, -0.9 * r, -r, 0, -r);
    path.bezierCurveTo(0.9 * r, -r, 0.45 * r, 0.2 * r, r, 0.62 * r);
    path.closePath();
    path.moveTo(0.24 * r, 0.76 * r);
    path.arc(0, 0.76 * r, 0.24 * r, 0, Math.PI);
  },
};

/** For crowds in rows and columns. Such a point's `size` is its width in the x axis's units. */
const ICONS: Record<string, SymbolType | undefined> = {
  person,
  bell,
  dot: undefined,
  gem: symbolDiamond2,
};

export function drawMark(context: Context, placed: Placed, frame: Frame): void {
  const { mark, alpha, x: xs, y: ys, x2, y2 } = placed;
  const [name, ...modifiers] = mark.style.split(" ");
  if (!isPainted(mark) || !alpha) return;
  // Marks grow with the plot, but more slowly, to stay legible on a phone and on a projector.
  const zoom = Math.sqrt((Math.max(frame.height, frame.width / 2) / 340) * (frame.em / 13));
  context.save();
  context.fillStyle = context.strokeStyle = styleValue(name);
  context.lineJoin = "round";
  context.globalAlpha = alpha * (modifiers.includes("pale") ? 0.35 : 1);
  const width = modifiers.includes("bold") ? 3.5 : modifiers.includes("thin") ? 1 : WIDTHS[name];
  context.lineWidth = (width ?? 2) * Math.max(zoom, 0.85);
  context.setLineDash(modifiers.includes("dashed") ? [4, 3] : (DASHES[name] ?? []));
  context.beginPath();
  if (mark.kind === "points") {
    drawPoints(context, placed, zoom, frame);
  } else if (mark.kind === "boxes") {
    for (const [i, x] of xs.entries()) context.rect(x, ys[i], x2[i] - x, y2[i] - ys[i]);
    if (modifiers.includes("outline")) context.stroke();
    else context.fill();
  } else {
    if (mark.style === "synthetic") context.globalAlpha *= 0.5;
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

function drawPoints(context: Context, placed: Placed, zoom: number, frame: Frame): void {
  const { mark, x: xs, y: ys, size: sizes } = placed;
  const [name, ...modifiers] = mark.style.split(" ");
  const icon = modifiers[0] in ICONS;
  const look: Look = icon
    ? {
        radius: (frame.squeeze * Math.abs(frame.x(1) - frame.x(0))) / 2,
        symbol: ICONS[modifiers[0]],
      }
    : (POINTS[name] ?? DOT);
  const crowd = look.outlined || look.hollow ? Math.min(1, (150 / xs.length) ** 0.2) : 1;
  const radius = look.radius * (icon ? 1 : zoom * crowd * (SIZES[modifiers[0]] ?? 1));
  context.globalAlpha *= look.alpha ?? 1;
  context.setLineDash([]);
  context.lineWidth = look.hollow ? Math.min(1.8, radius / 2.4) : Math.min(1.2, radius / 4);
  if (look.outlined) context.strokeStyle = styleValue("paper");

  const base = context.getTransform();
  xs.forEach((x, i) => {
    context.beginPath();
    if (look.symbol) {
      context.setTransform(base.a, 0, 0, base.d, x * base.a, ys[i] * base.d);
      look.symbol.draw(context, Math.PI * (radius * sizes[i]) ** 2);
    } else context.arc(x, ys[i], radius * sizes[i], 0, 2 * Math.PI);
    if (!look.hollow) context.fill();
    if (look.hollow || look.outlined) context.stroke();
  });
}
