// Controls that show a setting in other terms: SMOTE as a switch, and payoffs as costs.
import { one } from "../dom";
import type { Settings } from "../scene";
import type { Lab } from "./lab";

interface Box {
  moves: string[];
  read(settings: Settings): number;
  write(typed: number): Settings;
}

const BOXES: Record<string, Box> = {
  miss: {
    moves: ["tp", "fn"],
    read: ({ tp, fn }) => +tp - +fn,
    write: (cost) => ({ tp: 0, fn: -cost }),
  },
  "false-alarm": {
    moves: ["tn", "fp"],
    read: ({ tn, fp }) => +tn - +fp,
    write: (cost) => ({ tn: 0, fp: -cost }),
  },
  capacity: {
    moves: ["capacity"],
    read: ({ capacity }) => 100 * +capacity,
    write: (percent) => ({ capacity: tidy(percent / 100) }),
  },
};

const tidy = (value: number) => Number(value.toPrecision(14));

export function addShortcuts(lab: Lab): void {
  const smote = one<HTMLInputElement>(lab.root, "input[name=smote]");
  smote.addEventListener("input", () => lab.set({ strategy: smote.checked ? "smote" : "plain" }));
  lab.addEventListener("render", () => {
    smote.checked = lab.state.settings.strategy === "smote";
    one(lab.root, ".switch").hidden = lab.state.hidden.includes("strategy");
  });

  for (const [name, { moves, read, write }] of Object.entries(BOXES)) {
    const box = one<HTMLInputElement>(lab.root, `input[name="${name}"]`);
    const show = () => {
      const value = tidy(read(lab.state.settings));
      const typing = box === document.activeElement && (!box.value || +box.value === value);
      box.placeholder = String(value);
      if (!typing) box.value = String(value);
      box.disabled = moves.some((setting) => lab.state.hidden.includes(setting));
    };
    box.addEventListener("input", () => box.value && lab.set(write(Number(box.value))));
    box.addEventListener("blur", show);
    lab.addEventListener("render", show);
  }
}
