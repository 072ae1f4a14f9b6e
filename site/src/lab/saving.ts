// The whole lab as one file. Opening one never runs its code. See docs/formats.md.
import { onAction, one, save, toBase64 } from "../dom";
import { fromBase64, type Settings } from "../scene";
import type { Lab } from "./lab";
import { newTable } from "./storage";
import type { Work } from "./work";

interface Saved extends Omit<Work, "table"> {
  settings: Settings;
  table?: { name: string; base64: string } | null;
}

const pickerOf = (lab: Lab) => one<HTMLInputElement>(lab.root, "input[name=saved]");

/** Whether a file begins as a saved lab does, whatever it is called. */
export async function isSavedLab(lab: Lab, file: File): Promise<boolean> {
  const { format } = JSON.parse(pickerOf(lab).dataset.format ?? "");
  return new RegExp(`^\\s*{\\s*"format":\\s*"${format}"`).test(await file.slice(0, 200).text());
}

export async function openLab(lab: Lab, file: File): Promise<void> {
  const picker = pickerOf(lab);
  if (file.size > Number(picker.dataset.maxBytes)) {
    throw new Error("This file is too large to be a saved lab.");
  }
  const bytes = new Uint8Array(await file.arrayBuffer());
  const saved = await lab.scheduler.ask<Saved>({ do: "open" }, bytes);
  const { strokes, picks, pinned = [], code, settings } = saved;
  const table = saved.table ? newTable(saved.table.name) : null;
  if (table && saved.table) lab.storage.addTable(table, fromBase64(saved.table.base64));
  await lab.open(`opening ${file.name}`, { strokes, picks, pinned, code, table }, settings);
}

export function addSaving(lab: Lab): void {
  const picker = pickerOf(lab);

  async function saveLab(): Promise<void> {
    await lab.restored;
    const [{ table, ...work }, { settings }] = [lab.work, lab.state];
    const file = table && {
      name: table.name,
      base64: await toBase64(await lab.storage.bytesOf(table)),
    };
    const saved: Saved = { settings, ...work, table: file };
    const text = JSON.stringify({ ...JSON.parse(picker.dataset.format ?? ""), ...saved });
    save("rare-class-lab.json", text, "application/json");
  }

  onAction(lab.root, "save", () => lab.attempt(saveLab));
  onAction(lab.root, "open", () => picker.click());
  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    picker.value = "";
    if (file) lab.attempt(() => openLab(lab, file));
  });
}
