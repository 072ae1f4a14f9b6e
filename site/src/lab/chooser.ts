// Choosing a table's sheet, target, columns and axes, and how its rows are split.
import { all, one, patch, unpatch } from "../dom";
import type { Picks } from "../scene";
import type { Lab } from "./lab";

export function addChooser(lab: Lab): void {
  const root = one(lab.root, "[data-chooser]");

  lab.addEventListener("render", () => {
    if (lab.state.isCurrent) patch(root, lab.state.shown.scene.extras.chooser ?? "");
  });
  root.addEventListener("click", ({ target }) => {
    if (!(target as Element).closest("[data-drop-leaks]")) return;
    const source = String(lab.state.shown.settings.source);
    const kept = all<HTMLInputElement>(root, "[data-pick=columns]:checked:not([data-leaks])");
    const picks = { ...lab.work.picks[source], columns: kept.map((box) => box.value) };
    one(root, '[data-step="check"]').focus({ preventScroll: true });
    lab.edit(lab.picking("leaving out columns", source, picks));
  });
  root.addEventListener("change", ({ target }) => {
    const input = target as HTMLInputElement;
    const name = input.dataset.pick ?? "";
    const { scene, settings } = lab.state.shown;
    const source = String(settings.source);
    unpatch(root);
    lab.edit(() => {
      const chosen = lab.work.picks[source] ?? {};
      const now = { ...scene.extras.picks, ...chosen };
      // Another sheet starts afresh, and another target keeps only how the file is read.
      const { sheet, dates, group, time } = chosen;
      const kept = { sheet: {}, target: { sheet, dates, group, time } }[name];
      const picks: Picks = { ...(kept ?? chosen) };
      if (name === "columns") {
        const names = all<HTMLInputElement>(root, "[data-pick=columns]").map((box) => box.value);
        picks.columns = names.filter((column) =>
          column === input.value ? input.checked : now.columns?.includes(column),
        );
      } else {
        picks[name] = input.value || undefined;
      }
      if (["group", "time"].includes(name) && Array.isArray(picks.columns)) {
        picks.columns = picks.columns.filter((column) => column !== input.value);
      }
      // Choosing the other axis's column swaps the two.
      const other = { x: "y", y: "x" }[name];
      if (other && now[other] === input.value) picks[other] = now[name];
      return lab.picking("a choice of columns", source, picks);
    });
  });
}
