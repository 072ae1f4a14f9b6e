// Starts Python and wires the page's parts together.
import { all, onAction, one } from "./dom";
import { Figure } from "./figure";
import { makeLab } from "./lab";
import { Router } from "./router";
import { Python, type Status } from "./runtime/python";
import { Scheduler } from "./scheduler";
import { addSharing } from "./share";
import { addSlides } from "./slides";

const bar = one(document, "[data-runtime]");
const python = new Python(onStatus);
const scheduler = new Scheduler(python);
const figures = new Map<string, Figure>();
for (const root of all(document, "[data-figure]")) {
  const isLab = root.dataset.figure === "lab";
  const figure = isLab ? makeLab(root, scheduler) : new Figure(root, scheduler);
  figures.set(figure.id, figure);
  addSharing(figure);
}

function onStatus(status: Status): void {
  scheduler.setStatus(status.state);
  if (status.state === "loading") one<HTMLProgressElement>(bar, "progress").value = status.fraction;
  const isNew = status.state === "loading" && status.fraction === 0;
  if (bar.dataset.runtime === status.state && !isNew) return;
  bar.dataset.runtime = status.state;
  one(bar, "[data-status]").textContent =
    status.state === "failed"
      ? `The figures cannot change. ${status.cause}`
      : { loading: "Starting Python…", ready: "Python is running in your browser." }[status.state];
  for (const figure of figures.values()) {
    if (status.state === "failed") figure.pythonFailed();
    if (status.state === "loading") figure.restarted();
  }
}

onAction(bar, "retry", () => python.start());
python.start();
const router = new Router(figures);
addSlides(router);
router.start();
