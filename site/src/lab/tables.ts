// Opening a table that is dropped, picked or pasted. It goes to Python and nowhere else.
import { messageOf, onAction, one, scrollToShow } from "../dom";
import { Refusal } from "../scheduler";
import type { Lab } from "./lab";
import { isSavedLab, openLab } from "./saving";
import { newTable } from "./storage";

export function addTables(lab: Lab): void {
  const root = one(lab.root, '[data-control="table"]');
  const picker = one<HTMLInputElement>(root, "input[name=table]");
  const box = one<HTMLTextAreaElement>(root, "textarea[name=pasted]");
  const status = one(root, "[data-table-status]");
  const retry = one(root, '[data-action="retry"]');
  const pasted = (text: string) => new File([text], "pasted.csv");
  const isOffered = () => picker.offsetParent !== null;
  let latest: File | undefined;

  function say(message: string, offerRetry = false): void {
    status.textContent = message;
    retry.hidden = !offerRetry;
  }

  async function open(file?: File): Promise<void> {
    if (!file) return;
    latest = file;
    say(`Reading ${file.name}…`);
    try {
      if (await isSavedLab(lab, file)) {
        await openLab(lab, file);
        return say(`Opened ${file.name}. Undo brings back your work before it.`);
      }
      const limit = Number(picker.dataset.maxBytes);
      if (file.size > limit) {
        throw new Refusal(`It is larger than the limit of ${limit / 2 ** 20} MB.`);
      }
      const bytes = new Uint8Array(await file.arrayBuffer());
      const table = newTable(file.name);
      await lab.supply.send("own", { ...table, read: async () => bytes });
      const replaced = lab.work.table;
      lab.storage.addTable(table, bytes);
      await lab.edit(() => {
        const step = lab.picking(`opening ${file.name}`, "own", {});
        const isUntouched = lab.state.settings.depth === lab.state.defaults.depth;
        const settings = {
          source: "own",
          ...(isUntouched && { depth: Number(picker.dataset.depth) }),
        };
        return { ...step, work: { ...step.work, table }, settings };
      });
      say(`Read ${file.name}.${replaced ? " Undo brings back the table before it." : ""}`);
    } catch (error) {
      say(`${file.name} was not opened. ${messageOf(error)}`, !(error instanceof Refusal));
    }
    scrollToShow(status, "nearest");
  }

  lab.addEventListener("edit", () => say(""));
  onAction(root, "retry", () => open(latest));
  onAction(root, "read-pasted", () => {
    if (box.value) open(pasted(box.value));
    else box.focus(); // Pasted cells are read at once, so there is nothing left to read.
  });
  picker.addEventListener("change", () => {
    open(picker.files?.[0]);
    picker.value = "";
  });
  window.addEventListener("dragover", (event) => isOffered() && event.preventDefault());
  window.addEventListener("drop", (event) => {
    if (!isOffered() || !event.dataTransfer?.files.length) return;
    event.preventDefault();
    open(event.dataTransfer.files[0]);
  });
  window.addEventListener("paste", (event) => {
    const typing = (event.target as Element).closest?.("input:not([type=file]), textarea, .editor");
    if (!isOffered() || !event.clipboardData || (typing && event.target !== box)) return;
    // Spreadsheets put a picture on the clipboard too, so text comes first.
    const text = event.clipboardData.getData("text/plain");
    event.preventDefault();
    open(text ? pasted(text) : event.clipboardData.files[0]);
  });
}
