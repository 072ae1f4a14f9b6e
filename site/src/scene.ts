// What Python sends: see parts.py and encoding.py in cart/scene.

export type Value = string | number | boolean;
export type Settings = Record<string, Value>;
/** What was chosen for a table: its target, columns and so on. The rest is left to Python. */
export type Picks = Record<string, string | string[] | null | undefined>;
export type Numbers = number[] | { low: number; step: number; levels: string };

export interface Axis {
  label: string;
  low: number;
  high: number;
  format: string;
  scale: "linear" | "log" | "sqrt";
  ticks: [number, string][] | null;
}

export interface Mark {
  kind: "points" | "line" | "steps" | "segments" | "boxes" | "text";
  style: string;
  x: Numbers;
  y: Numbers;
  x2?: Numbers;
  y2?: Numbers;
  size?: Numbers;
  text?: string[];
  key?: string;
  ids?: Numbers;
}

export interface Shading {
  cells: string;
  raw: boolean;
  best: string | null;
}

export interface Plot {
  x: Axis;
  y: Axis;
  marks: Mark[];
  shading: Shading | null;
  drag: { setting?: string; up?: string; x?: Numbers; y?: Numbers; values?: number[] } | null;
  probe: boolean;
  framed: boolean;
  aspect: number;
}

export interface Scene {
  html?: Record<string, string>;
  plots: Plot[];
  lab: Settings | null;
  extras: {
    unused?: string[];
    chooser?: string;
    picks?: Picks | null;
    pin?: { label: string; numbers: object };
    /** How far the lab has come with its rows. */
    stage?: "sample" | "empty" | "choosing" | "table" | "scores";
    /** Differs whenever the lab's rows do. */
    rows?: string;
    notRun?: boolean;
    /** Where Play stops, if that is before its slider's end. */
    end?: number;
  };
}

export function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export function unpack(numbers: Numbers = []): number[] {
  if (Array.isArray(numbers)) return numbers;
  const levels = new Uint16Array(fromBase64(numbers.levels).buffer);
  return Array.from(levels, (level) => numbers.low + level * numbers.step);
}
