// A figure's steps. Each is a complete state, with a sentence and something to look at.
import { all, onAction, one, scrollToShow } from "./dom";
import type { Figure } from "./figure";
import { parseLink } from "./link";
import { differing } from "./state";

interface Guide {
  /** Take the next step, or with -1 the one before. False if there is none. */
  move(way: number): boolean;
  /** Make the first step the next. */
  rewind(): void;
}

const guides = new WeakMap<Element, Guide>();

export const guideOf = (root: Element): Guide | undefined => guides.get(root);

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
  let shown = -1;

  function take(number: number): void {
    last = number;
    figure.set(steps[number].settings);
    scrollToShow(one(root, ".panel"), "nearest");
  }

  function render(): void {
    const isOn = ({ own, settings }: (typeof steps)[number]) =>
      state.allows(own) && !differing(state.permitted(settings), state.settings).length;
    // A figure that starts at one of its steps has not been taken there, and begins at the first.
    const isAtStart = !differing(state.start.settings, state.settings).length;
    const isLinked = differing(state.start.settings, state.defaults).length > 0;
    const found = steps.findIndex(isOn);
    const current = found === last || !isAtStart || isLinked ? found : -1;
    if (current >= 0 && current !== shown) last = current;
    shown = current;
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
  const guide: Guide = {
    move(way) {
      const ahead = steps.flatMap(({ anchor }, i) =>
        anchor.href && way * (i - last) > 0 ? i : [],
      );
      if (ahead.length) take(ahead[way > 0 ? 0 : ahead.length - 1]);
      return ahead.length > 0;
    },
    rewind() {
      last = -1;
    },
  };
  guides.set(root, guide);
  onAction(root, "next-step", () => {
    if (guide.move(1)) return;
    guide.rewind();
    guide.move(1);
  });
  onAction(root, "reset", () => {
    guide.rewind();
    render();
  });
  figure.addEventListener("render", render);
  render();
}
