// What someone has made in the lab, and the changes to it that can be undone.
import type { Picks, Settings } from "../scene";

export type Edit = [tool: string, x: number, y: number];

/** A table's bytes are kept once, under its id, however many steps and tabs refer to them. */
export interface TableFile {
  id: string;
  name: string;
}

/** Python names a run and measures it. The rest is what restores it. */
export interface Pin {
  label: string;
  numbers: object;
  settings?: Settings;
  work?: Partial<Pick<Work, "strokes" | "picks" | "code">> & { rows?: string; file?: string };
}

export const pinsOf = ({ pinned }: Work): Pin[] => [pinned ?? []].flat();

/** Never changed in place, so steps can share its parts. See docs/formats.md. */
export interface Work {
  strokes: Edit[][];
  picks: Record<string, Picks>;
  /** Read it with `pinsOf`: what was stored in format 1 holds one pin, or null. */
  pinned: Pin[] | Pin | null;
  code: string;
  table: TableFile | null;
}

/** A finished comparison names its own data, so it stays until another one finishes. */
export interface Comparison {
  html: string;
  csv: string;
  rows: string;
}

/** New values for some parts of the lab. Taking a step gives the step that leads back. */
export interface Step {
  label: string;
  work?: Partial<Work>;
  settings?: Settings;
  /** The settings without which its effect could not be seen. */
  seenWith?: Settings;
}

/** All that one tab has. */
export interface Workspace {
  work: Work;
  undo: Step[];
  redo: Step[];
  comparison: Comparison | null;
}

export const MOST_STEPS = 200;

/** The present values of the parts that `changes` would replace. */
export function replacedBy<T extends object>(changes: Partial<T> | undefined, now: T): T {
  const names = Object.keys(changes ?? {}) as (keyof T)[];
  return Object.fromEntries(names.map((name) => [name, now[name]])) as T;
}
