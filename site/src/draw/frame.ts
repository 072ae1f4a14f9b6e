// A plot's scales and axes.
import { axisBottom, axisLeft, type Axis as D3Axis } from "d3-axis";
import { type ScaleContinuousNumeric, scaleLinear, scaleLog, scaleSqrt } from "d3-scale";
import { select } from "d3-selection";
import { type Axis, type Mark, type Plot, unpack } from "../scene";
import { styleValue } from "./palette";

type Scale = ScaleContinuousNumeric<number, number>;

/** The area inside the axes, in CSS pixels. `em` is the size of the labels. */
export interface Frame {
  x: Scale;
  y: Scale;
  left: number;
  top: number;
  width: number;
  height: number;
  em: number;
  /** Under 1 where the plot is lower than its scene meant it to be. */
  squeeze: number;
}

const SCALES: Record<Axis["scale"], () => Scale> = {
  linear: scaleLinear,
  log: scaleLog,
  sqrt: scaleSqrt,
};

const ruler = document.createElement("canvas").getContext("2d");

function widthOf(text: string, em: number): number {
  if (!ruler) return 0;
  ruler.font = `${em}px ${styleValue("sans")}`;
  return ruler.measureText(text).width;
}

function scale(axis: Axis, from: number, to: number): Scale {
  return SCALES[axis.scale]().domain([axis.low, axis.high]).range([from, to]);
}

function ticks(axis: Axis, count: number): [number, string][] {
  const unit = scale(axis, 0, 1);
  const format = unit.tickFormat(count, axis.format === "~g" ? "~f" : axis.format);
  const given = axis.ticks ?? unit.ticks(count).map((at): [number, string] => [at, format(at)]);
  return given.filter(([at]) => axis.low <= at && at <= axis.high);
}

const upCount = (height: number, em: number) => (height > 9 * em ? 4 : height > 4 * em ? 2 : 1);

export function frameOf(plot: Plot, width: number, height: number, em: number): Frame {
  const longest = Math.max(0, ...ticks(plot.y, 4).map(([, text]) => widthOf(text, em)));
  const hasTicks = plot.x.ticks?.length !== 0;
  const left = 1 + (longest && longest + 0.7 * em) + (plot.y.label ? 1.25 * em : 0);
  const below = 1 + (hasTicks ? 1.5 * em : 0) + (plot.x.label ? 1.35 * em : 0);
  const [top, right] = [longest ? 0.6 * em : 1, hasTicks ? 1.2 * em : 1];
  const [x, y] = [scale(plot.x, left, width - right), scale(plot.y, height - below, top)];
  const inside = { width: width - left - right, height: height - top - below };
  return { x, y, left, top, ...inside, em, squeeze: Math.min(1, (plot.aspect * height) / width) };
}

export function drawAxes(svg: SVGSVGElement, plot: Plot, frame: Frame): void {
  const { left, top, width, height, em } = frame;
  const root = select(svg);
  root.selectChildren().remove();
  const box = root.append("rect").attr("class", "frame");
  if (!plot.framed) box.remove();
  box.attr("x", left).attr("y", top).attr("width", width).attr("height", height);

  const add = (draw: D3Axis<number>, labels: [number, string][], shift: string) => {
    const text = new Map(labels);
    draw.tickValues([...text.keys()]).tickFormat((at) => text.get(at) ?? "");
    const group = root.append("g").attr("transform", `translate(${shift})`);
    group
      .call(draw.tickSize(0.25 * em))
      .attr("font-size", null)
      .attr("font-family", null);
  };
  const count = width > 16 * em ? 5 : 2;
  add(axisBottom<number>(frame.x), spaced(ticks(plot.x, count), frame), `0,${top + height}`);
  add(axisLeft<number>(frame.y), ticks(plot.y, upCount(height, em)), `${left},0`);

  const label = (text: string, place: string) =>
    root.append("text").attr("class", "label").attr("transform", place).text(text);
  const under = top + height + (plot.x.ticks?.length === 0 ? 1.1 : 2.55) * em;
  label(plot.x.label, `translate(${left + width / 2},${under})`);
  label(plot.y.label, `translate(${0.85 * em},${top + height / 2}) rotate(-90)`);
  for (const mark of plot.marks) if (mark.kind === "text") drawText(svg, mark, frame);
}

/** Leave out any label that would run into the one before. */
function spaced(labels: [number, string][], { x, em }: Frame): [number, string][] {
  let end = -Infinity;
  return labels.filter(([at, text]) => {
    const half = widthOf(text, em) / 2 + 2;
    if (x(at) - half < end) return false;
    end = x(at) + half;
    return true;
  });
}

/** Modifiers: "before", "after", "above" or "below" its point; "small", "strong" or "large". */
function drawText(svg: SVGSVGElement, mark: Mark, { x, y, em, left, width }: Frame): void {
  const [xs, ys] = [unpack(mark.x), unpack(mark.y)];
  const words = mark.style.split(" ");
  const way = (back: string, forth: string) => +words.includes(forth) - +words.includes(back);
  const small = document.documentElement.dataset.mode === "present" ? 1 : 0.88;
  const size = em * (words.includes("large") ? 1.45 : words.includes("small") ? small : 1);
  mark.text?.forEach((text, i) => {
    const half = (widthOf(text, size) * (words.includes("strong") ? 1.06 : 1)) / 2;
    const wanted = x(xs[i]) + way("before", "after") * (half + 0.35 * em);
    const middle = Math.max(left + half + 2, Math.min(wanted, left + width + em / 2 - half));
    const height = y(ys[i]) + way("above", "below") * 0.8 * size + 0.33 * size;
    const group = select(svg).append("g").attr("class", `note ${mark.style}`);
    group.style("font-size", `${size}px`).attr("transform", `translate(${middle},${height})`);
    group.style("fill", `var(--${words[0]}-text, var(--${words[0]}, var(--ink)))`);
    group.append("text").text(text);
  });
}
