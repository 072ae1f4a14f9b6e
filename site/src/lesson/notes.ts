// A speaker's notes: in the page on request, and in a window of their own beside the slides.
import { all, onAction, one } from "../dom";
import type { Desk } from "./desk";

const STYLE = "margin: 1.5rem; font: 1.25rem/1.5 system-ui, sans-serif; color-scheme: light dark";

export function addNotes(desk: Desk): void {
  const { router } = desk;
  let aside: Window | null = null;

  function render(): void {
    const slide = document.getElementById(router.place.id);
    const slides = all(desk.open?.article ?? document.head, "[data-slide]");
    if (!aside || aside.closed || !slide || !slides.includes(slide)) return;
    const line = (tag: string, textContent: string) =>
      Object.assign(document.createElement(tag), { textContent });
    const gist = (of: Element) => of.querySelector("legend, .task p, h1, h3")?.textContent ?? "";
    const number = slides.indexOf(slide) + 1;
    aside.document.body.replaceChildren(
      line("h3", `${number} / ${slides.length}. ${gist(slide)}`),
      slide.querySelector("[data-notes]")?.cloneNode(true) ?? line("p", "No notes."),
      line("small", slides[number] ? `Next: ${gist(slides[number])}` : "This is the last slide."),
    );
  }

  function openAside(): void {
    aside = window.open("", "rare-class-notes", "popup,width=560,height=480");
    if (!aside) return;
    aside.document.title = "Notes";
    aside.document.documentElement.style.cssText = STYLE;
    // A clicker's keys go to whichever window is in front.
    aside.onkeydown = (event) => {
      if (!/^(Page|Arrow)/.test(event.key)) return;
      event.preventDefault();
      const { key, shiftKey } = event;
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key, shiftKey, bubbles: true }));
    };
    render();
  }

  const button = one(desk.root, "[data-action=notes]");
  onAction(desk.root, "notes", () => {
    button.ariaPressed = String(document.documentElement.toggleAttribute("data-shows-notes"));
  });
  onAction(document, "notes-window", openAside);
  window.addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
    const isTyped = (target as Element).closest("textarea, input, select, [contenteditable]");
    const isOffered = one(document, "[data-action=notes-window]").offsetParent;
    if (key === "n" && isOffered && !(isTyped || ctrlKey || metaKey || altKey)) openAside();
  });
  window.addEventListener("pagehide", () => aside?.close());
  router.addEventListener("show", render);
}
