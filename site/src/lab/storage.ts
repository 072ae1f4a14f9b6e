// The lab's work in this browser's storage. Each tab writes a record of its own, so no tab can
// erase another's. A new tab starts from a copy of the newest. See docs/formats.md.
import { delMany, get, getMany, keys, set, setMany } from "idb-keyval";
import type { Bytes } from "../runtime/archive";
import type { Settings } from "../scene";
import type { TableFile, Work, Workspace } from "./work";

export interface Kept extends Workspace {
  settings: Settings;
  /** Changes whenever the work does. A copy has its original's until then. */
  revision: string;
  /** The revisions that this was copied from, whose work it went on with. */
  ancestors: string[];
  edited: number;
  written: number;
}

// Two copies of the site on one host each keep their own work.
const PLACE = `rare-class:${location.pathname.replace(/index\.html$/, "")}`;
const FORMAT_1 = ["settings", "strokes", "picks", "pinned", "code", "table"];
/** Leftovers wait this long, in case a tab that needs them is still open. */
const GRACE_MS = 30 * 24 * 3600 * 1000;

const newId = () => `${Date.now()}-${Math.random().toString(36).slice(2)}`;

export const newTable = (name: string): TableFile => ({ id: newId(), name });

async function keysOf(prefix: string): Promise<string[]> {
  return (await keys()).map(String).filter((key) => key.startsWith(prefix));
}

export class Storage {
  /** The key that this tab reads after a reload, and whether it may write there too. */
  private tab = { key: "", isOwn: false };
  private lineage = { revision: newId(), ancestors: [] as string[], edited: 0 };
  private readonly tables = new Map<string, Bytes>();
  private readonly unwritten = new Set<string>();

  private readonly key: Record<"record" | "table" | "tab", string>;

  /** Each lab of a lesson has a `place` of its own. */
  constructor(
    private readonly empty: Work,
    private readonly place = PLACE,
  ) {
    this.key = { record: `${place}:2:work:`, table: `${place}:2:table:`, tab: `${place}:2:tab` };
    try {
      this.tab = JSON.parse(sessionStorage.getItem(this.key.tab) ?? "");
    } catch {
      // A new tab.
    }
    // A duplicated tab inherits sessionStorage, so ownership is put there only on the way out.
    this.noteTab(false);
    window.addEventListener("pagehide", () => this.noteTab(this.tab.isOwn));
    window.addEventListener("pageshow", ({ persisted }) => {
      if (!persisted) return;
      this.tab.isOwn = false; // A later page in this tab may have written there meanwhile.
      this.noteTab(false);
    });
  }

  /** This tab's record, or else the newest one. */
  async open(): Promise<Kept | undefined> {
    await this.migrate();
    const records = await this.records();
    const found = records.find(([key]) => key === this.tab.key) ?? records.at(0);
    this.tidy(records, found?.[0]).catch(() => {}); // It is tried again at every visit.
    if (!found) return;
    const [key, { revision, ancestors, edited }] = found;
    this.tab = { key, isOwn: this.tab.isOwn && key === this.tab.key };
    this.lineage = { revision, ancestors, edited };
    this.noteTab(false);
    return found[1];
  }

  async write(workspace: Workspace, settings: Settings, isEdit: boolean): Promise<void> {
    let { lineage } = this;
    if (!this.tab.isOwn) {
      this.tab = { key: this.key.record + newId(), isOwn: true };
      this.noteTab(false);
      lineage = { ...lineage, ancestors: [...new Set([...lineage.ancestors, lineage.revision])] };
    }
    this.lineage = isEdit ? { ...lineage, revision: newId(), edited: Date.now() } : lineage;
    const record: Kept = { ...workspace, settings, ...this.lineage, written: Date.now() };
    const tables = [...this.unwritten];
    this.unwritten.clear();
    // Apart, so that a table too large for the browser does not take the rest with it.
    await Promise.all([
      set(this.tab.key, record),
      ...tables.map((id) => set(this.key.table + id, this.tables.get(id))),
    ]);
  }

  /** The work of other tabs, open or closed, that nothing has gone on from. Newest first. */
  async others(): Promise<Kept[]> {
    const records = (await this.records()).map(([, record]) => record);
    const covered = new Set([this.lineage.revision, ...superseded(records)]);
    return records.filter(({ revision }) => !covered.has(revision) && covered.add(revision));
  }

  /** It is written with the next record. */
  addTable({ id }: TableFile, bytes: Bytes): void {
    this.tables.set(id, bytes);
    this.unwritten.add(id);
  }

  async bytesOf({ id, name }: TableFile): Promise<Bytes> {
    const bytes = this.tables.get(id) ?? (await get<Bytes>(this.key.table + id));
    if (!bytes) throw new Error(`This browser no longer holds ${name}. Open the file again.`);
    return bytes;
  }

  async deleteAll(): Promise<void> {
    this.tables.clear();
    this.lineage = { revision: newId(), ancestors: [], edited: 0 };
    await delMany(await keysOf(`${this.place}:`));
  }

  private noteTab(isOwn: boolean): void {
    try {
      sessionStorage.setItem(this.key.tab, JSON.stringify({ key: this.tab.key, isOwn }));
    } catch {
      // Each load then counts as a new tab.
    }
  }

  private async records(): Promise<[string, Kept][]> {
    const names = await keysOf(this.key.record);
    const records = await getMany<Kept>(names);
    return names
      .flatMap((name, i): [string, Kept][] => (records[i] ? [[name, records[i]]] : []))
      .sort(([, a], [, b]) => b.edited - a.edited || b.written - a.written);
  }

  /** Format 1 had one lab for all tabs, with each part under a key of its own. */
  private async migrate(): Promise<void> {
    const names = FORMAT_1.map((part) => `${this.place}:1:${part}`);
    const values = await getMany(names);
    const parts = FORMAT_1.map((part, i) => [part, values[i]]).filter(([, v]) => v !== undefined);
    if (!parts.length) return;
    const { settings = {}, table, ...rest } = Object.fromEntries(parts);
    const id = newId();
    const work = { ...this.empty, ...rest, table: table ? { id, name: table.name } : null };
    const lineage = { revision: id, ancestors: [], edited: 0, written: Date.now() };
    const record: Kept = { work, undo: [], redo: [], comparison: null, settings, ...lineage };
    const entries: [string, unknown][] = [[this.key.record + id, record]];
    await setMany(table ? [...entries, [this.key.table + id, table.bytes]] : entries);
    await delMany(names);
  }

  /** Delete old records that hold nothing of their own, and tables that nothing refers to. */
  private async tidy(records: [string, Kept][], mine?: string): Promise<void> {
    const covered = new Set(superseded(records.map(([, record]) => record)));
    const spare = records.filter(([key, { revision, written }]) => {
      const isCovered = covered.has(revision) || !covered.add(revision);
      return isCovered && key !== mine && Date.now() - written > GRACE_MS;
    });
    const used = records.flatMap(([, { work, undo, redo }]) =>
      [{ work }, ...undo, ...redo].map((step) => this.key.table + step.work?.table?.id),
    );
    const unused = (await keysOf(this.key.table)).filter(
      (key) =>
        !used.includes(key) && Date.now() - parseInt(key.slice(this.key.table.length), 10) > 60_000,
    );
    await delMany([...spare.map(([key]) => key), ...unused]);
  }
}

function superseded(records: Kept[]): string[] {
  return records.flatMap(({ revision, ancestors }) => ancestors.filter((a) => a !== revision));
}
