// The whole lab as one file. Opening one never runs its code.
import { onAction, one, save } from "../dom";
import { fromBase64 } from "../scene";
import type { Lab } from "./lab";
import type { Work } from "./work";

type Saved = Work & { table?: { name: string; base64: string } | null };

function toBase64(bytes: BlobPart): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([bytes]));
  return new Promise((resolve) => {
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
  });
}

export function addSaving(lab: Lab): void {
  const { figure, tables } = lab;
  const picker = one<HTMLInputElement>(figure.root, "input[name=saved]");

  onAction(figure.root, "save", async () => {
    await lab.restored;
    const table = tables.own && { name: tables.own.name, base64: await toBase64(tables.own.bytes) };
    const saved: Saved = { ...lab.work, settings: figure.settings, table: table ?? null };
    save("rare-class-lab.json", JSON.stringify(saved), "application/json");
  });

  onAction(figure.root, "open", () => picker.click());
  picker.addEventListener("change", () => {
    const file = picker.files?.[0];
    picker.value = "";
    if (!file) return;
    figure.attempt(async () => {
      if (file.size > Number(picker.dataset.maxBytes))
        throw new Error("This file is too large to be a saved lab.");
      await Promise.all([lab.restored, figure.scheduler.python.load("tables")]);
      const bytes = new Uint8Array(await file.arrayBuffer());
      const { table, ...work } = await figure.scheduler.ask<Saved>({ do: "open" }, bytes);
      await tables.adopt(table ? { name: table.name, bytes: fromBase64(table.base64) } : undefined);
      tables.forget();
      figure.open(work.settings);
      lab.change({ ...work, pinned: work.pinned ?? null });
    });
  });
}
