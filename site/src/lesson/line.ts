// The line that puts a figure, as it now stands, into a lesson. See docs/lessons.md.
import type { Figure } from "../figure";
import { Lab } from "../lab/lab";
import { formatLink } from "../link";
import { differing } from "../state";

export function lessonLine(figure: Figure, hide: string[]): string {
  const { root, name, state } = figure;
  let { settings, picks } = figure.linkToShare();
  if (figure instanceof Lab && figure.source === "own" && figure.work.table) {
    settings = { ...settings, source: `table-${figure.work.table.name}` };
    picks = state.shown.scene.extras.picks ?? figure.work.picks.own;
  }
  // A line is read and edited by hand, so it leaves out what is at the figure's own default.
  const named = [...(root.dataset.given?.split(" ") ?? []), ...differing(settings, state.defaults)];
  const chosen = Object.entries(settings).filter(([setting]) => named.includes(setting));
  const link = formatLink({ id: name, settings: Object.fromEntries(chosen), picks, hide });
  return `![](${link})`;
}
