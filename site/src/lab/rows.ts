// A cell of a confusion matrix opens its rows, and a row shows why it got its score.
import { all, one, patch, scrollToShow } from "../dom";
import { ONLY_SHOWN } from "./decision";
import type { Lab } from "./lab";
import { Question } from "./question";

export function addRows(lab: Lab): void {
  addList(lab, one(lab.root, '[data-step="result"]'), "tested_cell", []);
  addList(lab, one(lab.root, '[data-step="decision"]'), "decided_cell", ONLY_SHOWN);
}

function addList(lab: Lab, step: HTMLElement, wanted: string, ignored: string[]): void {
  const root = one(step, "[data-rows]");
  let open: { cell: string; place: number } | undefined;
  let justOpened = false;
  const question = new Question<{ html: string }>(lab, root, wanted, {
    wanted: () => true,
    answered: ({ html }) => {
      patch(one(root, "[data-list]"), html);
      if (!justOpened) return;
      justOpened = false;
      root.focus({ preventScroll: true });
      scrollToShow(root, "nearest");
    },
  });

  function render(): void {
    if (open && !step.querySelector<HTMLElement>("[data-cell] button")?.offsetParent)
      open = undefined;
    root.hidden = !open;
    for (const button of all(step, "[data-cell] button")) {
      const isOpen = button.parentElement?.dataset.cell === open?.cell;
      button.setAttribute("aria-expanded", String(isOpen));
    }
    if (open) question.ask({ wanted, ...open }, ignored);
    else question.drop();
  }

  lab.addEventListener("render", render);
  step.addEventListener("click", ({ target }) => {
    const button = (target as Element).closest("button");
    if (!button) return;
    const [{ place, close }, cell] = [button.dataset, button.parentElement?.dataset.cell];
    if (cell) {
      open = open?.cell === cell ? undefined : { cell, place: 0 };
      justOpened = true;
    } else if (open && place) {
      open = { ...open, place: Number(place) };
    } else if (open && close !== undefined) {
      one(step, `[data-cell="${open.cell}"] button`).focus();
      open = undefined;
    }
    render();
  });
}
