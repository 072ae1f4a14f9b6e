// Undo and Redo, as buttons and as keys.
import { onAction, one } from "../dom";
import type { Lab } from "./lab";

export function addUndo(lab: Lab): void {
  for (const way of ["undo", "redo"] as const) {
    const button = one(lab.root, `[data-action="${way}"]`);
    onAction(lab.root, way, () => lab.travel(way));
    lab.addEventListener("render", () => {
      const step = lab.space[way].at(-1);
      button.setAttribute("aria-disabled", String(!step)); // `disabled` would drop the focus
      button.title = step ? `${button.textContent}: ${step.label}` : "";
    });
  }
  window.addEventListener("keydown", (event) => {
    const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
    const typing = (event.target as Element).closest("textarea, input[type=number], .editor");
    if ((key !== "z" && key !== "y") || typing || !lab.root.offsetParent) return;
    event.preventDefault();
    lab.travel(key === "y" || event.shiftKey ? "redo" : "undo");
  });
}
