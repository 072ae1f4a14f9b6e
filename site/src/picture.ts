// A figure's panels, legend, chips and settings as one PNG.
import { domToCanvas } from "modern-screenshot";
import { all, save } from "./dom";
import { inColoursOf } from "./draw/palette";
import type { Figure } from "./figure";
import { differing } from "./state";

const SCALE = 2;
const GAP = 10;

/** Each part keeps its column and rises as far as it can, closing the gap that controls leave. */
function pack(boxes: DOMRect[]): DOMRect[] {
  const left = Math.min(...boxes.map((box) => box.left));
  const placed: DOMRect[] = [];
  for (const { x, width, height } of boxes) {
    const box = new DOMRect(x - left + 2 * GAP, 0, width, height);
    const above = placed.filter(
      (other) => other.left < box.right - 1 && box.left < other.right - 1,
    );
    box.y = Math.max(GAP, ...above.map((other) => other.bottom)) + GAP;
    placed.push(box);
  }
  return placed;
}

/** Waits for the present settings' scene, and starts again if that changes while it is copied. */
export async function savePicture(figure: Figure, light = false): Promise<void> {
  const { settings, revision } = await figure.current();
  const { root, state } = figure;
  const views = state.shown.scene.plots.map((_, i) => figure.view.plot(i));
  const redraw = (density: number, isLight: boolean) => {
    root.toggleAttribute("data-light", isLight);
    inColoursOf(root, () => {
      for (const view of views) view?.sharpen(density);
    });
  };
  redraw(SCALE, light);
  const sheet = await copy(figure).finally(() => redraw(1, false));
  if (revision !== state.revision || differing(settings, state.settings).length) {
    return savePicture(figure, light);
  }
  sheet.toBlob((blob) => blob && save(`${figure.name}.png`, blob, "image/png"));
}

/** The settings in words, laid out off screen at this width. */
function caption({ root, view, state }: Figure, width: number): HTMLElement {
  const { unused = [] } = state.shown.scene.extras;
  const used = Object.keys(state.settings).filter((name) => !unused.includes(name));
  const text = document.createElement("div");
  Object.assign(text, { className: "notes", textContent: view.controls.describe(used) });
  const holder = root.appendChild(document.createElement("div"));
  holder.style.cssText = `position:fixed;top:100%;width:${width}px`;
  return holder.appendChild(text);
}

async function copy(figure: Figure): Promise<HTMLCanvasElement> {
  const isSeen = (part: HTMLElement) => part.textContent && part.offsetWidth > 1;
  const parts = all(figure.root, ".panel, .picture > :not(.panels)").filter(isSeen);
  parts.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top);
  const places = parts.map((part) => part.getBoundingClientRect());
  const left = Math.min(...places.map((place) => place.left));
  const settings = caption(figure, Math.max(...places.map((place) => place.right)) - left);
  const boxes = pack([
    ...places,
    new DOMRect(left, 0, settings.offsetWidth, settings.offsetHeight),
  ]);

  const sheet = document.createElement("canvas");
  sheet.width = SCALE * (Math.max(...boxes.map((box) => box.right)) + 2 * GAP);
  sheet.height = SCALE * (Math.max(...boxes.map((box) => box.bottom)) + 2 * GAP);
  const filter = (node: Node) =>
    !(node instanceof Element && node.matches(".formula, .probe, .overlay"));
  try {
    const context = sheet.getContext("2d");
    if (!context) throw new Error("This browser cannot make pictures.");
    context.fillStyle = getComputedStyle(figure.root).getPropertyValue("--paper");
    context.fillRect(0, 0, sheet.width, sheet.height);
    for (const [i, part] of [...parts, settings].entries()) {
      const image = await domToCanvas(part, { scale: SCALE, filter });
      context.drawImage(image, Math.round(SCALE * boxes[i].x), Math.round(SCALE * boxes[i].y));
    }
  } finally {
    settings.parentElement?.remove();
  }
  return sheet;
}
