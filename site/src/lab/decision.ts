// The decision on a table. It is worked out once it is in view, and follows every change.
import { messageOf, onAction, one, patch, save, scrollToShow } from "../dom";
import type { Lab } from "./lab";
import { Question } from "./question";

/** The settings that change the map, but no score. */
export const ONLY_SHOWN = ["threshold", "raw", "best"];

interface Decided {
  parts: Record<string, string>;
  /** If the lab's slider can show it. */
  threshold: number | null;
}

const FILES = {
  report: ["report", "decision.html", "text/html"],
  "rows-csv": ["csv", "decided-rows.csv", "text/csv"],
};

export function addDecision(lab: Lab): void {
  const root = one(lab.root, '[data-control="decision"]');
  const said = one(root, "[data-saving]");
  let [isNear, by, threshold]: [boolean, string?, Decided["threshold"]?] = [false];
  const question = new Question<Decided>(lab, root, "decision", {
    wanted: () => isNear,
    answered: (decided) => {
      for (const [name, html] of Object.entries(decided.parts)) {
        patch(one(root, `[data-part="${name}"]`), html);
      }
      threshold = decided.threshold;
      one(root, '[data-action="adopt"]').hidden = threshold === null;
    },
  });

  function ask(): void {
    const { stage } = lab.state.shown.scene.extras;
    if (stage === "table" || stage === "scores") question.ask({ wanted: "show", by }, ONLY_SHOWN);
    else question.drop();
  }

  new IntersectionObserver((entries) => {
    isNear = entries[entries.length - 1].isIntersecting;
    lab.scheduler.wake();
  }).observe(root);
  lab.addEventListener("render", ask);
  root.addEventListener("change", ({ target }) => {
    if (!(target instanceof HTMLSelectElement)) return;
    by = target.value;
    ask();
  });
  onAction(root, "adopt", () => {
    lab.set({ threshold: threshold ?? 0.5 });
    scrollToShow(one(lab.root, '[data-step="result"]'));
  });
  for (const [action, [wanted, file, type]] of Object.entries(FILES)) {
    onAction(root, action, async () => {
      said.textContent = `Making ${file}…`;
      try {
        const given = { do: "decide", wanted, ...(wanted === "report" && { by }) };
        const request = { ...given, ...(await lab.request()) };
        const { text } = await lab.scheduler.run<{ text: string }>(`${lab.id} ${action}`, request);
        save(file, text, type);
        said.textContent = "";
      } catch (error) {
        said.textContent = messageOf(error);
      }
    });
  }
  lab.addEventListener("change", () => said.replaceChildren());
}
