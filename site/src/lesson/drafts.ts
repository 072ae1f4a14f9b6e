// Lessons that were dropped or written here, in this browser's storage. See docs/formats.md.
import { delMany, get, getMany, keys, set } from "idb-keyval";
import { type Files, STORED } from "./page";

export interface Draft {
  id: string;
  /** That of its file. */
  name: string;
  text: string;
  edited: number;
  /** Whether it was typed in, so that there may be no other copy. */
  isTyped: boolean;
}

const [DRAFT, FILES, TAB] = ["draft:", "files:", "tab"].map((kind) => STORED + kind);

export function newDraft(name: string, text: string): Draft {
  const id = `${Date.now()}-${Math.random().toString(36).slice(2)}`;
  return { id, name, text, edited: Date.now(), isTyped: false };
}

/** Newest first. There are none where storage is barred. */
export async function allDrafts(): Promise<Draft[]> {
  const read = async () => getMany<Draft>((await keys()).filter((k) => `${k}`.startsWith(DRAFT)));
  return (await read().catch(() => []))
    .flatMap((draft) => draft ?? [])
    .sort((a, b) => b.edited - a.edited);
}

export const storedDraft = (id: string) => get<Draft>(DRAFT + id);
export const keepDraft = (draft: Draft) => set(DRAFT + draft.id, draft);
export const filesOf = async ({ id }: Draft) => (await get<Files>(FILES + id)) ?? {};
export const keepFiles = ({ id }: Draft, files: Files) => set(FILES + id, files);
export const deleteDraft = ({ id }: Draft) => delMany([DRAFT + id, FILES + id]);

/** The id of this tab's draft, or "" if it has chosen the page's own lesson. */
export function tabsChoice(choice?: string): string | null {
  try {
    if (choice !== undefined) sessionStorage.setItem(TAB, choice);
    return sessionStorage.getItem(TAB);
  } catch {
    return null; // Each load then counts as a new tab.
  }
}
