// The lab, with its tools.
import type { Scheduler } from "../scheduler";
import { addChooser } from "./chooser";
import { addCompare } from "./compare";
import { addDrawing } from "./drawing";
import { addEditor } from "./editor";
import { addKept } from "./kept";
import { Lab } from "./lab";
import { addResults } from "./results";
import { addSaving } from "./saving";
import { addTables } from "./tables";
import { addUndo } from "./undo";

const TOOLS = [
  addUndo,
  addDrawing,
  addTables,
  addChooser,
  addCompare,
  addEditor,
  addResults,
  addSaving,
  addKept,
];

export function makeLab(root: HTMLElement, scheduler: Scheduler): Lab {
  const lab = new Lab(root, scheduler);
  for (const add of TOOLS) add(lab);
  return lab;
}
