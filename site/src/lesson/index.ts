// A lesson, with the tools round it.
import { all, onAction, one, scrollToShow } from "../dom";
import { parseLink } from "../link";
import { addAnswers } from "./answers";
import { saveCopy } from "./copy";
import type { Desk, Open } from "./desk";
import { allDrafts } from "./drafts";
import { addFiles } from "./files";
import { Marks } from "./marks";
import { addNotes } from "./notes";
import { lessonOf } from "./page";
import { addWriter } from "./writer";

export function addLessons(desk: Desk): void {
  const { root, router } = desk;
  const tab = one<HTMLAnchorElement>(document, "[data-view-link=lesson]");
  const siteTitle = document.title;

  function render(): void {
    const isShown = lessonOf(router.place.id);
    document.title = (isShown && desk.open?.page.title) || siteTitle;
    if (isShown) Object.assign(tab, { hidden: false, hash: desk.hasOwn ? "lesson" : isShown });
  }

  addWriter(desk);
  addFiles(desk, new Marks(desk));
  addNotes(desk);
  onAction(root, "print", () => window.print());
  onAction(root, "save-copy", () => desk.attempt(() => saveCopy(desk)));
  router.addEventListener("show", render);
  desk.addEventListener("open", () => {
    if (!desk.open) return;
    addAnswers(desk, desk.open);
    addPhrases(desk.open);
    addGoals(desk.open);
    for (const button of all(document, "[data-action=notes], [data-action=notes-window]")) {
      button.hidden = !desk.open.article.querySelector("[data-notes]");
    }
    one(root, "[data-action=pick-answers]").hidden = !(
      desk.open.page.tasks.length || desk.open.figures.some(({ name }) => name === "lab")
    );
    render();
  });

  // A lesson that was built in or handed out is mostly read by students.
  one<HTMLDetailsElement>(root, "details").open = !desk.hasOwn;
  desk.addEventListener("change", () => {
    if (desk.place !== "lesson" || desk.draft) one<HTMLDetailsElement>(root, "details").open = true;
  });
  if (desk.hasOwn) tab.hidden = false;
  else allDrafts().then((kept) => kept.length && tab.removeAttribute("hidden"));
  if (document.documentElement.dataset.opens && !location.hash) {
    history.replaceState(history.state, "", "#lesson");
  }
}

/** The number that a task is about stands at the top of its lab. */
function addGoals({ page, figures }: Open): void {
  for (const { figure, goal } of page.tasks) {
    const lab = figures.find(({ id }) => id === figure);
    if (!lab || !goal) continue;
    const output = Object.assign(document.createElement("p"), { className: "goal" });
    one(lab.root, ".lab-top").prepend(output);
    const render = () => {
      const parts = all(lab.root, `[data-metric=${goal}] :is(.chip-label, b)`).slice(0, 2);
      output.replaceChildren(...parts.map((part) => part.cloneNode(true)));
    };
    lab.addEventListener("render", render);
    render();
  }
}

/** A link in the text sets its figure, and leaves Reset leading to the lesson's settings. */
function addPhrases({ article, figures }: Open): void {
  for (const anchor of all<HTMLAnchorElement>(article, "a[data-sets]")) {
    anchor.addEventListener("click", (event) => {
      const figure = figures.find(({ id }) => id === anchor.dataset.sets);
      if (!figure || event.ctrlKey || event.metaKey || event.shiftKey) return;
      const { v: _, ...settings } = parseLink(anchor.hash).settings;
      figure.set({ ...figure.state.defaults, ...settings });
      if (figure.root.offsetParent) {
        event.preventDefault();
        scrollToShow(figure.root, "nearest");
      } else {
        // On another slide: the router goes there, by an address that has no settings.
        const { href } = anchor;
        anchor.hash = figure.id;
        setTimeout(() => Object.assign(anchor, { href }));
      }
    });
  }
}
