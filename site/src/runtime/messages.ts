// What the page and the worker say to each other.
import type { Bytes } from "./archive";

/** The assets that the worker needs before it can answer. */
export const START = ["python.wasm", "core", "core-cart"] as const;

export type Order =
  | { kind: "start"; name: (typeof START)[number]; bytes: Bytes }
  | { kind: "install"; id: number; pack: string; archives: Record<string, Bytes> }
  | { kind: "call"; id: number; request: string; data?: Uint8Array };

export type Reply =
  | { kind: "numpy" }
  | { kind: "ready" }
  | { kind: "result"; id: number; text: string }
  | { kind: "lacks"; id: number; pack: string }
  | { kind: "error"; id: number; message: string; detail: string; asset?: string }
  | { kind: "fatal"; message: string; asset?: string };
