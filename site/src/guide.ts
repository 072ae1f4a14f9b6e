// A figure's steps. Each is a complete state, with a sentence and something to look at.
import { all, onAction, one } from "./dom";
import type { Figure } from "./figure";
import { parseLink } from "./link";
import { differing } from "./state";

export function addGuide(figure: Figure): void {
  const { root, state, view } = figure;
  const steps = all<HTMLAnchorElement>(root, "[data-try]").map((anchor) => {
    const link = anchor.dataset.try ?? "";
    const { v: _, ...own } = parseLink(link).settings;
    const look = anchor.dataset.look?.split(" ") ?? [];
    return { anchor, link, own, look, settings: { ...state.defaults, ...own } };
  });
  if (!steps.length) return;
  const caption = one(root, "figcaption");
  const [lead, ...sentences] = all(caption, ".sentences > *");
  /** Next goes on from here, even when the reader has wandered off since. */
  let last = -1;

  function take(number: number): void {
    figure.set(steps[number].settings);
    one(root, ".panel").scrollIntoView({ block: "nearest" });
  }

  function render(): void {
    const isOn = ({ own, settings }: (typeof steps)[number]) =>
      state.allows(own) && !differing(state.permitted(settings), state.settings).length;
    const current = steps.findIndex(isOn);
    if (current >= 0) last = current;
    // A hidden control may hold another value than the sentence speaks of.
    const holds = current >= 0 && !differing(steps[current].settings, state.settings).length;
    steps.forEach(({ anchor, link, own }, i) => {
      if (!state.allows(own)) anchor.removeAttribute("href");
      else if (!anchor.href) anchor.href = link;
      if (i === current) anchor.setAttribute("aria-current", "step");
      else anchor.removeAttribute("aria-current");
      sentences[i]?.classList.toggle("said", holds && i === current);
    });
    lead.classList.toggle("said", !holds || !sentences.length);
    caption.hidden = !steps.some(({ anchor }) => anchor.href);
    view.pointOut(holds && state.isCurrent ? steps[current].look : []);
  }

  steps.forEach(({ anchor }, i) => {
    anchor.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault(); // A step neither leaves its place nor adds to the history.
      take(i);
    });
  });
  onAction(root, "next-step", () => {
    const offered = steps.flatMap(({ anchor }, i) => (anchor.href ? [i] : []));
    take(offered.find((i) => i > last) ?? offered[0]);
  });
  figure.addEventListener("render", render);
  render();
}
