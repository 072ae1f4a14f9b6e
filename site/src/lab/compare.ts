// "Compare all remedies": a long job that the lab's sliders can overtake.
import { messageOf, onAction, one, patch, save } from "../dom";
import type { Lab } from "./lab";
import type { Comparison } from "./work";

export function addCompare(lab: Lab): void {
  const { scheduler } = lab;
  const root = one(lab.root, '[data-control="compare"]');
  const bar = one<HTMLProgressElement>(root, "progress");
  /** Stands for the run under way, if there is one. */
  let running: object | undefined;

  function render(): void {
    const { comparison } = lab.space;
    root.dataset.compare = running ? "running" : comparison ? "done" : "idle";
    patch(one(root, "[data-comparison]"), comparison?.html ?? "");
    if (!lab.state.isCurrent) return;
    const isOther = comparison && comparison.rows !== lab.state.shown.scene.extras.rows;
    one(root, "[data-other-rows]").hidden = !isOther;
  }

  function end(message: string): void {
    running = undefined;
    scheduler.cancel("compare");
    one(root, "[role=status]").textContent = message;
    render();
  }

  onAction(root, "compare", async () => {
    end("Comparing…");
    const run = {};
    running = run;
    bar.value = 0;
    render();
    const failed = (error: unknown) => void (running === run && end(messageOf(error)));
    const request = await lab.request().catch(failed);
    if (!request || running !== run) return;
    scheduler.submit<Comparison>("compare", {
      request: { do: "compare", ...request },
      touched: false,
      wanted: () => true,
      progress: (share) => {
        bar.value = share;
      },
      failed,
      done: (comparison) => {
        lab.replace({ comparison });
        end("");
      },
    });
  });
  lab.addEventListener("render", render);
  lab.addEventListener("restart", () => running && end("Cancelled, as Python was restarted."));
  onAction(root, "cancel", () => end("Cancelled."));
  onAction(root, "comparison-csv", () =>
    save("comparison.csv", lab.space.comparison?.csv ?? "", "text/csv"),
  );
}
