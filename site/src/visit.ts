// What this tab remembers of its way through the page, for a reload and for Back.
import type { Choices } from "./state";

/** One step of the browser's history. */
export interface Entry {
  hash: string;
  scroll: number;
  /** Of the figure that the address names. */
  choices?: Choices;
}

interface Memory {
  entries: Entry[];
  figures: Record<string, Choices | undefined>;
  /** What a lesson had at each place when those choices were made. */
  keys: Record<string, string>;
  articleScroll: number;
}

export class Visit {
  private readonly key: string = history.state?.visit ?? `rare-class-visit:${Math.random()}`;
  readonly memory: Memory = { entries: [], figures: {}, keys: {}, articleScroll: 0 };
  entry: Entry = { hash: "", scroll: 0 };

  constructor() {
    try {
      Object.assign(this.memory, JSON.parse(sessionStorage.getItem(this.key) ?? "{}"));
    } catch {
      // Without storage the address alone is remembered.
    }
    window.addEventListener("pagehide", () => this.save());
    document.addEventListener("visibilitychange", () => this.save());
  }

  /** Move to the history's present entry. True if the reader has been there before. */
  arrive(): boolean {
    const known = history.state?.visit === this.key && this.memory.entries[history.state.entry];
    const returning = known && known.hash === location.hash;
    this.entry = returning ? known : { hash: location.hash, scroll: 0 };
    if (!returning) this.memory.entries.push(this.entry);
    return returning;
  }

  /** Forget the choices at a place, if they were for another figure than this. */
  expect(id: string, key: string): void {
    const { figures, keys, entries } = this.memory;
    if (keys[id] === key) return;
    [keys[id], figures[id]] = [key, undefined];
    for (const entry of entries) if (entry.hash.split("?")[0] === `#${id}`) delete entry.choices;
  }

  /** Change the address without adding to the history. */
  rewrite(hash: string): void {
    const state = { visit: this.key, entry: this.memory.entries.indexOf(this.entry) };
    history.replaceState(state, "", hash === "#" ? undefined : hash);
    this.entry.hash = location.hash;
    this.save();
  }

  private save(): void {
    try {
      sessionStorage.setItem(this.key, JSON.stringify(this.memory));
    } catch {
      // As above.
    }
  }
}
