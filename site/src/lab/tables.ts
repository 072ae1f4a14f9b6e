// Getting a table to Python: dropped, picked, pasted, or built into the site. It goes nowhere else.
import { all, messageOf, onAction, one, patch } from "../dom";
import { readAsset } from "../runtime/assets";
import type { Lab } from "./lab";
import type { Picks, TableFile } from "./work";

export class Tables {
  own?: TableFile;
  private readonly supplied = new Map<string, Promise<unknown>>();
  private readonly root: HTMLElement;

  constructor(private readonly lab: Lab) {
    const { figure } = lab;
    this.root = figure.root;
    const picker = one<HTMLInputElement>(this.root, "input[name=table]");
    picker.addEventListener("change", () => {
      this.offer(picker.files?.[0]);
      picker.value = "";
    });
    const inLab = () =>
      document.documentElement.dataset.view === "lab" && !figure.hidden.includes("table");
    window.addEventListener("dragover", (event) => inLab() && event.preventDefault());
    window.addEventListener("drop", (event) => {
      if (!inLab() || !event.dataTransfer?.files.length) return;
      event.preventDefault();
      this.offer(event.dataTransfer.files[0]);
    });
    const pasted = (text: string) => new File([text], "pasted.csv");
    const box = one<HTMLTextAreaElement>(this.root, "textarea[name=pasted]");
    onAction(this.root, "read-pasted", () => this.offer(pasted(box.value)));
    window.addEventListener("paste", (event) => {
      const typing = (event.target as Element).matches?.("input:not([type=file]), textarea");
      if (!inLab() || !event.clipboardData || (typing && event.target !== box)) return;
      // Spreadsheets put a picture on the clipboard too, so text comes first.
      const text = event.clipboardData.getData("text/plain");
      event.preventDefault();
      this.offer(text ? pasted(text) : event.clipboardData.files[0]);
    });

    const chooser = one(this.root, "[data-chooser]");
    chooser.addEventListener("change", (event) => this.pick(event.target as HTMLSelectElement));
    figure.addEventListener("scene", () => patch(chooser, figure.scene.extras.chooser ?? ""));
  }

  /** Make sure that Python has this source's table, if there is one. */
  async supply(source: string): Promise<void> {
    if (source === "bells") return;
    let done = this.supplied.get(source);
    if (!done) {
      done = this.find(source).then((file) => this.send(source, file));
      this.supplied.set(source, done);
      done.catch(() => this.supplied.delete(source));
    }
    await done;
  }

  forget(): void {
    this.supplied.clear();
  }

  /** Python has read this table already. */
  adopt(file: TableFile | undefined): Promise<void> {
    this.own = file;
    this.supplied.set("own", Promise.resolve());
    return this.lab.shelf.keep({ table: file });
  }

  private async find(source: string): Promise<TableFile | undefined> {
    if (source === "own") return this.own;
    const option = all<HTMLOptionElement>(this.root, "option[data-asset]").find(
      ({ value }) => value === source,
    );
    return option && { name: option.text, bytes: await readAsset(option.dataset.asset ?? "") };
  }

  private async send(source: string, file?: TableFile): Promise<void> {
    const { scheduler } = this.lab.figure;
    await scheduler.python.load("tables");
    if (file) await scheduler.ask({ do: "table", source, name: file.name }, file.bytes);
    else await scheduler.ask({ do: "table", source });
  }

  private async offer(file?: File): Promise<void> {
    if (!file) return;
    const { figure } = this.lab;
    const status = one(this.root, "[data-table-status]");
    status.textContent = `Reading ${file.name}…`;
    try {
      const limit = Number(one(this.root, "input[name=table]").dataset.maxBytes);
      if (file.size > limit)
        throw new Error(`It is larger than the limit of ${limit / 2 ** 20} MB.`);
      const table = { name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) };
      await this.lab.restored;
      await this.send("own", table);
      await this.adopt(table);
      this.lab.change({ picks: { ...this.lab.work.picks, own: {} } });
      figure.set({ source: "own" });
      status.textContent = `Read ${file.name}.`;
    } catch (error) {
      status.textContent = `${file.name} was not opened. ${messageOf(error)}`;
    }
    status.scrollIntoView({ block: "nearest" });
  }

  private pick(input: HTMLSelectElement): void {
    const source = String(this.lab.figure.settings.source);
    const name = input.dataset.pick ?? "";
    const ticked = all<HTMLInputElement>(this.root, "[data-pick=columns]:checked");
    const value = name === "columns" ? ticked.map((box) => box.value) : input.value || undefined;
    const kept: Picks = name === "target" ? {} : { ...this.lab.work.picks[source] };
    // Choosing the other axis's column swaps the two.
    const other = { x: "y", y: "x" }[name];
    if (other && one<HTMLSelectElement>(this.root, `[data-pick="${other}"]`).value === value) {
      kept[other] = [...input.options].find((option) => option.defaultSelected)?.value;
    }
    this.lab.change({ picks: { ...this.lab.work.picks, [source]: { ...kept, [name]: value } } });
  }
}
