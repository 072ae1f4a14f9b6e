// Pinned runs: adding, removing, restoring and exporting them.
import { onAction, one, save, scrollToShow } from "../dom";
import type { Lab } from "./lab";
import { type Pin, pinsOf } from "./work";

export function addPins(lab: Lab): void {
  const button = one(lab.root, '[data-action="pin"]');
  const most = Number(button.dataset.maxPins);
  const pins = () => pinsOf(lab.work);
  const nameOf = (pin?: Pin) => JSON.stringify([pin?.label, pin?.numbers]);
  const placeOf = (pin?: Pin) => pins().map(nameOf).indexOf(nameOf(pin));

  const remove = (place: number) =>
    lab.edit({ label: "Unpin", work: { pinned: pins().filter((_, i) => i !== place) } });

  async function toggle(): Promise<void> {
    const { scene, settings } = await lab.current();
    const { pin, rows } = scene.extras;
    if (!pin) throw new Error("There is no result to pin yet.");
    if (placeOf(pin) >= 0) return remove(placeOf(pin));
    if (pins().length >= most) throw new Error(`Up to ${most} runs can be pinned. Remove one.`);
    const [{ strokes, picks, code, table }, { source }] = [lab.work, lab];
    const work = {
      rows,
      ...(source === "bells"
        ? settings.drawn && { strokes }
        : { picks: { [source]: picks[source] ?? {} } }),
      ...(source === "own" && { file: table?.name }),
      ...(settings.strategy === "own" && { code }),
    };
    await lab.edit({ label: "Pin", work: { pinned: [...pins(), { ...pin, settings, work }] } });
  }

  async function restore({ settings, work: kept = {} }: Pin): Promise<void> {
    const { rows, file, picks, ...rest } = kept;
    if (file && file !== lab.work.table?.name) {
      throw new Error(`This run was made on ${file}. Open that table, and then restore it.`);
    }
    const work = { ...rest, picks: { ...lab.work.picks, ...picks } };
    await lab.edit({
      label: "restoring a run",
      work,
      settings: { ...lab.state.defaults, ...settings },
    });
    scrollToShow(one(lab.root, '[data-step="result"]'));
    if ((await lab.current()).scene.extras.rows !== rows) {
      throw new Error(
        "The run’s settings are back, but these are not the rows that it was made on.",
      );
    }
  }

  async function exportAll(): Promise<void> {
    const request = { do: "pins", work: { pinned: pins() } };
    save("pinned-runs.csv", (await lab.scheduler.ask<{ text: string }>(request)).text, "text/csv");
  }

  lab.addEventListener("render", () => {
    const label = placeOf(lab.state.shown.scene.extras.pin) < 0 ? "Pin this result" : "Unpin";
    if (button.textContent !== label) button.textContent = label;
  });
  onAction(lab.root, "pin", () => lab.attempt(toggle));
  one(lab.root, '[data-region="panels"]').addEventListener("click", ({ target }) => {
    const pressed = (target as Element).closest("button")?.dataset ?? {};
    if ("export" in pressed) lab.attempt(exportAll);
    if (lab.state.shown.revision !== lab.state.revision) return; // the list on show is not today's
    if (pressed.remove) remove(Number(pressed.remove));
    if (pressed.restore) lab.attempt(() => restore(pins()[Number(pressed.restore)]));
  });
}
