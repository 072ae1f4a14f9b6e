// Adding and erasing training rows with a mouse, a finger or the keyboard. A stroke is one undo.
import { range } from "d3-array";
import { onAction, one } from "../dom";
import type { Lab } from "./lab";
import type { Edit, Step } from "./work";

const SPACING = 0.22;
const ON_SHOW = { source: "bells", drawn: true };

export function addDrawing(lab: Lab): void {
  const form = one<HTMLFormElement>(lab.root, "form[data-drawing]");
  const stage = one(lab.root, '[data-region="panels"]');
  const map = () => one(stage, ".panel");
  const limit = Number(form.dataset.maxMarks);
  const field = (name: string) => String(new FormData(form).get(name));
  const tool = () => (form.offsetParent ? field("tool") : "look");
  /** The last mark of the stroke under way. */
  let last: Edit | undefined;

  function step(label: string, strokes: Edit[][]): Step {
    return { label, work: { strokes }, settings: ON_SHOW, seenWith: ON_SHOW };
  }

  function hasRoom(marks: number): boolean {
    const fits = lab.work.strokes.flat().length + marks <= limit;
    const most = limit.toLocaleString("en");
    if (!fits) lab.view.say(`A drawing holds up to ${most} marks. Undo some, or start over.`);
    return fits;
  }

  function begin(label: string, edit: Edit): Edit | undefined {
    if (!hasRoom(1)) return;
    lab.edit(() => step(label, [...lab.work.strokes, [edit]]));
    return edit;
  }

  const mark = (x: number, y: number): Edit => [tool(), +x.toFixed(3), +y.toFixed(3)];

  form.addEventListener("change", () => {
    stage.dataset.tool = field("tool");
  });
  stage.dataset.tool = field("tool");
  stage.addEventListener("pointerdown", (event) => {
    const at = tool() !== "look" && event.button === 0 && lab.view.plot(0)?.locate(event);
    if (!at) return;
    map().setPointerCapture(event.pointerId);
    last = begin("a stroke", mark(...at));
  });
  stage.addEventListener("pointermove", (event) => {
    const at = last && lab.view.plot(0)?.locate(event);
    if (!last || !at) return;
    // A quick hand passes several marks' worth between two events.
    const [, x, y] = last;
    const gaps = Math.hypot(at[0] - x, at[1] - y) / SPACING;
    const marks = range(1, gaps).map((i) =>
      mark(x + ((at[0] - x) * i) / gaps, y + ((at[1] - y) * i) / gaps),
    );
    if (!marks.length || !hasRoom(marks.length)) return;
    last = marks.at(-1);
    lab.amend(({ strokes }) => ({
      strokes: [...strokes.slice(0, -1), [...(strokes.at(-1) ?? []), ...marks]],
    }));
  });
  stage.addEventListener("lostpointercapture", (event) => {
    if (event.target === map()) last = undefined;
  });

  onAction(form, "clear", () => begin("Blank map", ["clear", 0, 0]));
  onAction(form, "discard", () => {
    if (lab.work.strokes.length) lab.edit(step("Start over", []));
  });
  onAction(form, "mark", () => {
    const chosen = tool() === "look" ? "positive" : tool();
    if (form.reportValidity()) begin("a mark", [chosen, +field("at-x"), +field("at-y")]);
  });
}
