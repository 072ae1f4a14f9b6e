// The lab, with its tools.
import type { Scheduler } from "../scheduler";
import { addChooser } from "./chooser";
import { addCompare } from "./compare";
import { addDecision } from "./decision";
import { addDrawing } from "./drawing";
import { addEditor } from "./editor";
import { addKept } from "./kept";
import { Lab } from "./lab";
import { addPins } from "./pins";
import { addRows } from "./rows";
import { addSaving } from "./saving";
import { addScript } from "./script";
import { addShortcuts } from "./shortcuts";
import { addSteps } from "./steps";
import { addTables } from "./tables";
import { addUndo } from "./undo";

const TOOLS = [
  addUndo,
  addDrawing,
  addTables,
  addChooser,
  addCompare,
  addEditor,
  addSteps,
  addShortcuts,
  addDecision,
  addRows,
  addPins,
  addScript,
  addSaving,
  addKept,
];

export function makeLab(root: HTMLElement, scheduler: Scheduler): Lab {
  const lab = new Lab(root, scheduler);
  for (const add of TOOLS) add(lab);
  return lab;
}
