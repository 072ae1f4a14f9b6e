// "Where your work is kept": how safe it is, other tabs' work, and a way to remove it all.
import { onAction, one } from "../dom";
import type { Lab } from "./lab";
import type { Kept } from "./storage";
import { pinsOf } from "./work";

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function addKept(lab: Lab): void {
  const root = one<HTMLDetailsElement>(lab.root, "[data-kept]");
  const list = one(root, "ul");
  const confirmation = one(root, "[data-confirm]");

  function contents({ work, comparison }: Kept): string[] {
    return [
      work.table?.name,
      work.strokes.length > 0 && "a drawing",
      work.code !== lab.empty.code && "code",
      pinsOf(work).length > 0 && "pinned runs",
      comparison && "a comparison",
    ].filter((part) => typeof part === "string");
  }

  function item(kept: Kept): HTMLElement {
    const [row, button] = [document.createElement("li"), document.createElement("button")];
    Object.assign(button, { type: "button", textContent: "Open here" });
    button.addEventListener("click", async () => {
      await lab.open("opening another tab’s work", kept.work, kept.settings);
      if (kept.comparison) lab.replace({ comparison: kept.comparison });
      scrollTo(0, 0);
    });
    row.append(
      button,
      ` ${when.format(kept.edited || kept.written)}: ${contents(kept).join(", ")}`,
    );
    return row;
  }

  async function listOthers(): Promise<void> {
    await lab.restored;
    const others = await lab.storage.others().catch(() => []);
    list.replaceChildren(...others.filter((kept) => contents(kept).length).map(item));
    root.dataset.kept = String(list.childElementCount);
  }

  listOthers();
  window.addEventListener("focus", listOthers);
  root.addEventListener("toggle", listOthers);
  // Firefox asks the reader, so this waits until there is something to keep.
  lab.addEventListener("keep", () => navigator.storage?.persist?.().catch(() => {}), {
    once: true,
  });

  onAction(root, "forget", () => confirmation.toggleAttribute("hidden"));
  onAction(root, "forget-all", () =>
    lab.attempt(async () => {
      confirmation.hidden = true;
      await lab.storage.deleteAll();
      lab.state.settings = lab.state.start.settings;
      lab.replace({ work: lab.empty, undo: [], redo: [], comparison: null });
      await listOthers();
    }),
  );
}
