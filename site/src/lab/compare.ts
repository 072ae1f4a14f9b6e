// "Compare all remedies": a long job that the lab's sliders can overtake.
import { all, messageOf, onAction, one, patch, save, scrollToShow } from "../dom";
import type { Lab } from "./lab";
import type { Comparison } from "./work";

export function addCompare(lab: Lab): void {
  const { scheduler } = lab;
  const root = one(lab.root, '[data-control="compare"]');
  const bar = one<HTMLProgressElement>(root, "progress");
  /** The run under way, if there is one, and its folds so far. */
  let running: { html?: string } | undefined;

  function render(): void {
    const { comparison } = lab.space;
    root.dataset.compare = running ? "running" : comparison ? "done" : "idle";
    patch(one(root, "[data-comparison]"), running?.html ?? comparison?.html ?? "");
    showChart();
    if (!lab.state.isCurrent) return;
    const isOther =
      !running?.html && comparison && comparison.rows !== lab.state.shown.scene.extras.rows;
    one(root, "[data-other-rows]").hidden = !isOther;
  }

  function showChart(): void {
    const chosen = root.querySelector<HTMLSelectElement>("[data-charts]")?.value;
    for (const chart of all(root, "[data-chart]")) chart.hidden = chart.dataset.chart !== chosen;
  }

  function end(message: string): void {
    running = undefined;
    scheduler.cancel("compare");
    one(root, "[role=status]").textContent = message;
    render();
  }

  onAction(root, "compare", async () => {
    end("Comparing…");
    const run: typeof running = {};
    running = run;
    bar.value = 0;
    render();
    const failed = (error: unknown) => void (running === run && end(messageOf(error)));
    const request = await lab.request().catch(failed);
    if (!request || running !== run) return;
    scheduler.submit<Comparison>("compare", {
      request: {
        do: "compare",
        goal: one<HTMLSelectElement>(root, "[data-goal]").value,
        ...request,
      },
      touched: false,
      wanted: () => true,
      progress: (share, { html }) => {
        bar.value = share;
        if (!html) return;
        run.html = html;
        render();
      },
      failed,
      done: (comparison) => {
        lab.replace({ comparison });
        end("");
      },
    });
  });
  root.addEventListener("change", showChart);
  root.addEventListener("click", ({ target }) => {
    const settings = (target as Element).closest<HTMLElement>("[data-opens]")?.dataset.opens;
    if (!settings) return;
    lab.edit({ label: "opening a compared model", settings: JSON.parse(settings) });
    scrollToShow(one(lab.root, ".bench"));
  });
  lab.addEventListener("render", render);
  lab.addEventListener("restart", () => running && end("Cancelled, as Python was restarted."));
  onAction(root, "cancel", () => end("Cancelled."));
  onAction(root, "comparison-csv", () =>
    save("comparison.csv", lab.space.comparison?.csv ?? "", "text/csv"),
  );
}
