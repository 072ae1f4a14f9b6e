// The presentation. "Next" takes a slide's steps, then its reveals, and then the next slide.
import { all, onAction, one, scrollToShow } from "./dom";
import { guideOf } from "./guide";
import type { Router } from "./router";

const WAYS: Record<string, number> = {
  ArrowRight: 1,
  ArrowDown: 1,
  PageDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  PageUp: -1,
};
const ARTICLE = "article:not([data-lesson])";

/** Below this size a figure is better scrolled, as on a phone. */
const roomy = matchMedia("(min-width: 36rem) and (min-height: 26rem)");

/** The slides of the article, with the lab last, or of a lesson. */
function deckOf(member: Element): HTMLElement[] {
  const root = member.closest("article") ?? one(document, ARTICLE);
  // Each exercise comes just before the figure that answers it.
  const own = all(root, "[data-slide]:not([data-before])").flatMap((slide) => [
    ...all(root, `[data-slide][data-before="${slide.id}"]`),
    slide,
  ]);
  return root.matches(ARTICLE) ? [...own, one(document, "#lab")] : own;
}

/** The last slide to begin above the middle of the window, or else the first on the page. */
function slideInView(): HTMLElement | undefined {
  const shown = all(document, "[data-slide]").filter((slide) => slide.offsetParent);
  const begun = shown.filter((slide) => slide.getBoundingClientRect().top < 0.4 * innerHeight);
  return (scrollY && begun.at(-1)) || shown[0];
}

/** Move within a slide. False if there is nothing left that way. */
function advance(slide: HTMLElement, way: number): boolean {
  const parts = all(slide, "[data-figure], details[data-reveal]");
  return (way > 0 ? parts : parts.reverse()).some((part) => {
    if (!(part instanceof HTMLDetailsElement)) return guideOf(part)?.move(way);
    const moves = part.open !== way > 0;
    part.open = way > 0;
    return moves;
  });
}

export function addSlides(router: Router): void {
  const current = () => document.getElementById(router.place.id) ?? document.body;
  /** Where a presentation was begun and where it has got to, so that it can go on after Back. */
  let paused: { from?: HTMLElement; at?: HTMLElement } = {};
  /** A control that was clicked does not keep the arrows: a clicker may be sending them. */
  let byPointer = false;

  /** From the slide itself, Tab reaches its first control. */
  function enter(slide: HTMLElement): void {
    router.replace(slide.id, "present");
    paused.at = slide;
    slide.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  function present(): void {
    const from = slideInView();
    if (from !== paused.from || !paused.at?.isConnected) paused = { from, at: from };
    if (!paused.at) return;
    router.branch();
    enter(paused.at);
  }

  function leave(): void {
    router.replace(router.place.id, "");
    paused = {};
    scrollToShow(current());
  }

  function go(way: number, skipSteps = false): void {
    if (!skipSteps && advance(current(), way)) return;
    const deck = deckOf(current());
    const slide = deck[deck.indexOf(current()) + way];
    if (!slide) return;
    if (way > 0) for (const figure of all(slide, "[data-figure]")) guideOf(figure)?.rewind();
    enter(slide);
  }

  function show(): void {
    const { mode } = router.place;
    document.documentElement.toggleAttribute("data-fit", Boolean(mode) && roomy.matches);
    if (mode !== "present") return;
    const deck = deckOf(current());
    const number = `${deck.indexOf(current()) + 1} / ${deck.length}`;
    one(document, "[data-slide-number]").textContent = number;
  }

  function onKey(event: KeyboardEvent): void {
    const { key } = event;
    const target = event.target as Element;
    if (key === "Tab") byPointer = false;
    if (router.place.mode !== "present" || event.altKey || event.ctrlKey || event.metaKey) return;
    if (target.closest("dialog, .menu[open]")) return;
    const isTyped = target.matches(
      "textarea, [contenteditable], input:not([type=checkbox], [type=radio], [type=range])",
    );
    const keepsArrows = isTyped || (!byPointer && target.matches("input, select, .plot"));
    if (key === "Escape") {
      if (isTyped || target.matches("input, select, .plot")) enter(current());
      else leave();
    } else if (key in WAYS && (key.startsWith("Page") || !keepsArrows)) {
      event.preventDefault();
      go(WAYS[key], event.shiftKey);
    }
  }

  router.addEventListener("show", show);
  roomy.addEventListener("change", show);
  onAction(document, "present", present);
  onAction(document, "leave", leave);
  onAction(document, "previous", () => go(-1));
  onAction(document, "next", () => go(1));
  window.addEventListener("pointerdown", () => {
    byPointer = true;
  });
  window.addEventListener("keydown", onKey, true);
}
