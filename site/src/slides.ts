// The presentation: one section at a time, moved by buttons, arrows or a clicker.
import { all, onAction, one } from "./dom";
import type { Router } from "./router";

const STEPS: Record<string, number> = {
  ArrowRight: 1,
  ArrowDown: 1,
  PageDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  PageUp: -1,
};

export function addSlides(router: Router): void {
  // Each exercise comes just before the figure that answers it.
  const slides = all(document, "[data-slide]:not([data-before])").flatMap((slide) => [
    ...all(document, `[data-slide][data-before="${slide.id}"]`),
    slide,
  ]);
  const number = () => slides.findIndex(({ id }) => id === router.place.id);

  /** From the slide itself, arrows change slides and Tab reaches its first control. */
  function enter(slide?: HTMLElement): void {
    if (!slide) return;
    router.replace(slide.id, "present");
    slide.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  function leave(): void {
    router.replace(router.place.id, "");
    slides[number()].scrollIntoView();
  }

  router.addEventListener("show", () => {
    one(document, "[data-slide-number]").textContent = `${number() + 1} / ${slides.length}`;
  });
  onAction(document, "present", () => enter(slides[router.place.id === "lab" ? number() : 0]));
  onAction(document, "leave", leave);
  onAction(document, "previous", () => enter(slides[number() - 1]));
  onAction(document, "next", () => enter(slides[number() + 1]));
  window.addEventListener("keydown", (event) => {
    if (router.place.mode !== "present" || event.altKey || event.ctrlKey || event.metaKey) return;
    const target = event.target as Element;
    if (target.closest("dialog, textarea")) return;
    const inControl = target.matches("input:not([type=checkbox]), select");
    if (event.key === "Escape") {
      if (inControl) enter(slides[number()]);
      else leave();
    } else if (event.key in STEPS && (!inControl || event.key.startsWith("Page"))) {
      event.preventDefault();
      enter(slides[number() + STEPS[event.key]]);
    }
  });
}
