// A figure's panels, legend and chips as one PNG.
import { domToCanvas } from "modern-screenshot";
import { all, save } from "./dom";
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
export async function savePicture(figure: Figure): Promise<void> {
  const { settings, revision } = await figure.current();
  const sheet = await copy(figure);
  const { state } = figure;
  if (revision !== state.revision || differing(settings, state.settings).length) {
    return savePicture(figure);
  }
  sheet.toBlob((blob) => blob && save(`${figure.name}.png`, blob, "image/png"));
}

async function copy(figure: Figure): Promise<HTMLCanvasElement> {
  const parts = all(figure.root, ".panel, .picture > :not(.panels)").filter(
    (part) => part.textContent,
  );
  parts.sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top);
  const boxes = pack(parts.map((part) => part.getBoundingClientRect()));
  const sheet = document.createElement("canvas");
  sheet.width = SCALE * (Math.max(...boxes.map((box) => box.right)) + 2 * GAP);
  sheet.height = SCALE * (Math.max(...boxes.map((box) => box.bottom)) + 2 * GAP);
  const context = sheet.getContext("2d");
  if (!context) throw new Error("This browser cannot make pictures.");
  context.fillStyle = getComputedStyle(document.body).backgroundColor;
  context.fillRect(0, 0, sheet.width, sheet.height);

  const views = figure.state.shown.scene.plots.map((_, i) => figure.view.plot(i));
  const filter = (node: Node) =>
    !(node instanceof Element && node.matches(".formula, .probe, .overlay"));
  for (const view of views) view?.sharpen(SCALE);
  for (const [i, part] of parts.entries()) {
    const image = await domToCanvas(part, { scale: SCALE, filter });
    context.drawImage(image, Math.round(SCALE * boxes[i].x), Math.round(SCALE * boxes[i].y));
  }
  for (const view of views) view?.sharpen(1);
  return sheet;
}
