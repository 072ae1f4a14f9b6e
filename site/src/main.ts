// Wires the page's parts together. It runs while the page is still arriving, so that on a slow
// network each figure is drawn as soon as the text around it.
import { all } from "./dom";
import { Figure } from "./figure";
import { addGuide } from "./guide";
import { makeLab } from "./lab";
import { addLessons } from "./lesson";
import { Desk } from "./lesson/desk";
import { keepForOffline } from "./offline";
import { addPlay } from "./play";
import { Router } from "./router";
import { Python } from "./runtime/python";
import { Scheduler } from "./scheduler";
import { addDialog, addSharing } from "./share";
import { addSlides } from "./slides";
import { StatusBar } from "./status";

let bar: StatusBar | undefined;
let desk: Desk | undefined;
const figures = new Map<string, Figure>();
/** One that fails to wake is not tried again: each try changes the document, which starts another. */
const woken = new WeakSet<HTMLElement>();
const python = new Python((status) => {
  scheduler.setStatus(status.state);
  if (!bar?.show(status)) return;
  if (status.state === "ready") keepForOffline();
  if (status.state === "ready") desk?.resume();
  for (const figure of figures.values()) {
    if (status.state === "failed") figure.pythonFailed();
    if (status.state === "loading") figure.restarted();
  }
});
const scheduler: Scheduler = new Scheduler(python);

function wakeFigures(): void {
  for (const root of all(document, "[data-figure]")) {
    const isWhole = root.nextSibling || document.readyState !== "loading";
    if (!woken.has(root) && isWhole) wake(root, scheduler);
  }
}

function wake(root: HTMLElement, queue: Scheduler): Figure {
  woken.add(root);
  const figure = root.dataset.figure === "lab" ? makeLab(root, queue) : new Figure(root, queue);
  figures.set(figure.id, figure);
  figure.addEventListener("change", () => figure.state.status === "error" && bar?.recall());
  for (const add of [addGuide, addPlay, addSharing]) add(figure);
  return figure;
}

function start(): void {
  arrivals.disconnect();
  wakeFigures();
  addDialog();
  bar = new StatusBar(() => python.start());
  python.start();
  const router = new Router(figures);
  addSlides(router);
  desk = new Desk(router, scheduler, wake);
  addLessons(desk);
  router.start();
}

const arrivals = new MutationObserver(wakeFigures);
if (document.readyState === "loading") {
  arrivals.observe(document, { childList: true, subtree: true });
  document.addEventListener("DOMContentLoaded", start);
  wakeFigures();
} else start();
