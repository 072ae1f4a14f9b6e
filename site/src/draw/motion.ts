// Marks in pixels, and their way from one scene to the next.
import { easeCubicInOut } from "d3-ease";
import { interpolateNumberArray } from "d3-interpolate";
import { type Mark, unpack } from "../scene";
import type { Frame } from "./frame";

export const MOTION_MS = 250;

/** "all" moves everything. During a drag only marks with ids move, and the rest keep up at once. */
export type Motion = "all" | "ids" | "none";

const PARTS = ["x", "y", "x2", "y2", "size"] as const;
type Places = Record<(typeof PARTS)[number], number[]>;

export interface Placed extends Places {
  mark: Mark;
  /** The same for one thing in two scenes. */
  name: string;
  ids: number[];
  alpha: number;
  leaving?: boolean;
  gliding?: boolean;
}

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export const allowed = (motion: Motion): Motion => (stillness.matches ? "none" : motion);

/** The rest are text, or only there to be pointed at. */
export const isPainted = ({ kind, style }: Mark) =>
  kind !== "text" && !["spot", "link"].includes(style);

export function place(marks: Mark[], frame: Frame): Placed[] {
  const seen = new Map<string, number>();
  return marks.map((mark) => {
    const kind = `${mark.kind} ${mark.key || mark.style}`;
    seen.set(kind, (seen.get(kind) ?? 0) + 1);
    const x = unpack(mark.x).map(frame.x);
    return {
      mark,
      name: mark.ids ? kind : `${kind} ${seen.get(kind)}`,
      ids: unpack(mark.ids),
      alpha: 1,
      x,
      y: unpack(mark.y).map(frame.y),
      x2: unpack(mark.x2).map(frame.x),
      y2: unpack(mark.y2).map(frame.y),
      size: mark.size ? unpack(mark.size) : x.map(() => 1),
    };
  });
}

/** What to draw at each share of the time, or nothing if nothing would move. */
export function journey(
  shown: Placed[],
  to: Placed[],
  motion: Motion,
): ((share: number) => Placed[]) | undefined {
  const from = shown.filter(({ leaving }) => !leaving);
  const kept = new Set<Placed>();
  let moves = false;
  const arrivals = to.map((end): ((t: number) => Placed) => {
    const earlier = from.filter(({ name }) => name === end.name);
    const start = end.mark.ids ? startsById(earlier, end) : earlier[0];
    const still = start && PARTS.every((part) => isEqual(start[part], end[part]));
    // A crowd without ids is not the same crowd moved, so one fades into the other.
    const isCrowd = end.mark.kind === "points" && end.x.length > 1 && !end.mark.ids;
    const glides = start?.x.length === end.x.length && !isCrowd;
    if (still || glides) for (const placed of earlier) kept.add(placed);
    if (still || !isPainted(end.mark) || (motion !== "all" && !end.mark.ids)) return () => end;
    moves = true;
    if (!glides) return (t) => ({ ...end, alpha: t });
    const paths = PARTS.map(
      (part) => [part, interpolateNumberArray(start[part], end[part])] as const,
    );
    return (t) => ({
      ...end,
      gliding: true,
      ...Object.fromEntries(paths.map(([part, at]) => [part, at(t)])),
    });
  });
  const leaving =
    motion === "all" ? from.filter((placed) => isPainted(placed.mark) && !kept.has(placed)) : [];
  if (motion === "none" || !(moves || leaving.length)) return;
  return (share) => {
    const t = easeCubicInOut(share);
    const fading = leaving.map((placed) => ({ ...placed, alpha: 1 - t, leaving: true }));
    return [...fading, ...arrivals.map((arrival) => arrival(t))];
  };
}

/** Where each item was. A new point swells from its origin, and anything else grows from (x, y). */
function startsById(earlier: Placed[], end: Placed): Places {
  const known = new Map<number, [Placed, number]>();
  for (const placed of earlier) placed.ids.forEach((id, i) => void known.set(id, [placed, i]));
  const hasOrigin = end.mark.kind === "points" && end.x2.length > 0;
  const fresh: Places = hasOrigin
    ? { ...end, x: end.x2, y: end.y2 }
    : { ...end, x2: end.x, y2: end.y };
  const start = (part: keyof Places) =>
    end[part].map((_, i) => {
      const [placed, at = 0] = known.get(end.ids[i]) ?? [];
      return placed?.[part][at] ?? (part === "size" ? 0 : fresh[part][i]);
    });
  return Object.fromEntries(PARTS.map((part) => [part, start(part)])) as Places;
}

function isEqual(these: number[], those: number[]): boolean {
  return these.length === those.length && these.every((n, i) => Math.abs(n - those[i]) < 0.3);
}
