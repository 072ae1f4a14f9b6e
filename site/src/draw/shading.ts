// The flagged region or the raw scores, with boundaries as lines.
import { contours } from "d3-contour";
import { geoPath, geoTransform } from "d3-geo";
import { fromBase64, type Shading } from "../scene";
import type { Frame } from "./frame";
import { styleValue } from "./palette";

const FLAGGED = 128;
const stencil = document.createElement("canvas");

/** Cells run from the bottom up. */
function upright(context: CanvasRenderingContext2D, frame: Frame): void {
  context.translate(frame.left, frame.top + frame.height);
  context.scale(1, -1);
}

export function drawShading(
  context: CanvasRenderingContext2D,
  shading: Shading,
  frame: Frame,
): void {
  const cells = fromBase64(shading.cells);
  const side = Math.sqrt(cells.length);
  const image = new ImageData(side, side);
  for (let i = 0; i < cells.length; i++) {
    image.data[4 * i + 3] = shading.raw ? (cells[i] % FLAGGED) * 1.2 : (cells[i] >> 7) * 62;
  }
  stencil.width = stencil.height = side;
  const tint = stencil.getContext("2d");
  if (!tint) return;
  tint.putImageData(image, 0, 0);
  tint.globalCompositeOperation = "source-in";
  tint.fillStyle = styleValue("shade");
  tint.fillRect(0, 0, side, side);

  upright(context, frame);
  context.imageSmoothingEnabled = false;
  context.drawImage(stencil, 0, 0, frame.width, frame.height);
}

export function drawBoundaries(
  context: CanvasRenderingContext2D,
  shading: Shading,
  frame: Frame,
): void {
  upright(context, frame);
  // An outline closes along the map's edge, where there is no boundary to show.
  context.beginPath();
  context.rect(1.5, 1.5, frame.width - 3, frame.height - 3);
  context.clip();
  outline(context, fromBase64(shading.cells), false, frame, "boundary");
  context.setLineDash([6, 4]);
  if (shading.best) outline(context, fromBase64(shading.best), true, frame, "best");
}

function outline(
  context: CanvasRenderingContext2D,
  cells: Uint8Array,
  smooth: boolean,
  frame: Frame,
  style: string,
): void {
  const side = Math.sqrt(cells.length);
  const shape = contours()
    .size([side, side])
    .smooth(smooth)
    .contour(cells as unknown as number[], FLAGGED);
  const stretch = geoTransform({
    point(x, y) {
      this.stream.point((x * frame.width) / side, (y * frame.height) / side);
    },
  });
  context.beginPath();
  geoPath(stretch, context)(shape);
  context.strokeStyle = styleValue(style);
  context.lineWidth = (smooth ? 2.2 : 1.4) * (frame.em / 13);
  context.stroke();
}
