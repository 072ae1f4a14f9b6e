// A table leads through four steps, one below the other: target, check, result and decision.
import { all, one, scrollToShow } from "../dom";
import type { Lab } from "./lab";

export function addSteps(lab: Lab): void {
  const { root } = lab;
  const buttons = all(one(root, ".lab-steps"), "[data-go]");
  const stepOf = ({ dataset }: HTMLElement) =>
    root.querySelector<HTMLElement>(`[data-step="${dataset.go}"]`);
  let visited: HTMLElement | undefined;

  /** The lowest step that has begun, unless the one that was asked for is still at the top. */
  function point(): void {
    if (!buttons[0].parentElement?.offsetParent) return;
    const top = (button: HTMLElement) => stepOf(button)?.getBoundingClientRect().top ?? Infinity;
    const isReady = ({ dataset }: HTMLElement) =>
      dataset.go !== "result" || root.dataset.stage !== "choosing";
    const offered = buttons.filter((button) => isReady(button) && stepOf(button)?.offsetParent);
    const lowest = Math.max(...offered.map(top).filter((at) => at < innerHeight / 3));
    const level = offered.filter((button) => top(button) === lowest);
    const current = visited && level.includes(visited) ? visited : (level[0] ?? offered[0]);
    for (const button of buttons) {
      button.setAttribute("aria-disabled", String(!offered.includes(button)));
      button.setAttribute("aria-current", button === current ? "step" : "false");
    }
  }

  lab.addEventListener("render", () => {
    const { stage = "sample" } = lab.state.shown.scene.extras;
    if (root.dataset.stage !== stage) root.dataset.stage = stage;
    // What hides the way to open a table also hides its choices.
    one(root, "[data-chooser]").hidden = lab.state.hidden.includes("table");
    if (stage !== "sample" && lab.state.isCurrent) requestAnimationFrame(point);
  });
  window.addEventListener("scroll", point, { passive: true });
  root.addEventListener("click", ({ target }) => {
    const button = (target as Element).closest<HTMLElement>("[data-go]");
    const step = button && stepOf(button);
    if (!step) return;
    visited = button;
    scrollToShow(step);
    step.focus({ preventScroll: true });
    point();
  });
}
