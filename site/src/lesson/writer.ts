// Writing a lesson beside the page that it makes.
import { onAction, one, save } from "../dom";
import { readText } from "../runtime/assets";
import type { Desk } from "./desk";
import { allDrafts, deleteDraft, filesOf, newDraft } from "./drafts";
import type { Mistake } from "./python";

const PAUSE_MS = 700;
const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function addWriter(desk: Desk): void {
  const root = one(desk.root, "[data-writer]");
  const area = one<HTMLTextAreaElement>(root, "textarea");
  const list = one<HTMLSelectElement>(root, "select");
  const confirmation = one(root, "[data-confirm]");
  let [isWanted, pause]: [boolean, ReturnType<typeof setTimeout>?] = [false];

  function render(): void {
    const draft = desk.shownDraft;
    isWanted ||= desk.mistakes.length > 0;
    root.hidden = !(draft && isWanted);
    document.documentElement.toggleAttribute("data-writing", !root.hidden);
    if (draft && area.value !== draft.text) area.value = draft.text;
    one(root, "[data-mistakes]").replaceChildren(...desk.mistakes.map(item));
    one(desk.root, "[data-action=edit]").ariaExpanded = String(!root.hidden);
  }

  function item([line, text]: Mistake): HTMLElement {
    const [row, button] = [document.createElement("li"), document.createElement("button")];
    Object.assign(button, { type: "button", textContent: `Line ${line}` });
    button.addEventListener("click", () => select(line));
    row.append(button, ` ${text}`);
    return row;
  }

  function select(line: number): void {
    const lines = area.value.split("\n");
    const end = lines.slice(0, line).join("\n").length;
    area.setSelectionRange(end, end);
    area.blur();
    area.focus(); // A browser scrolls to the caret as the focus arrives, but not to a selection.
    area.setSelectionRange(end - (lines[line - 1]?.length ?? 0), end);
  }

  async function listDrafts(): Promise<void> {
    const kept = (await allDrafts()).map(({ id, name, text, edited }) => {
      const title = /^title:(.*)/m.exec(text)?.[1] ?? name;
      return new Option(`${title}, ${when.format(edited)}`, id);
    });
    list.replaceChildren(
      ...(desk.hasOwn ? [new Option("This page’s own lesson", "")] : []),
      ...kept,
    );
    list.value = desk.draft?.id ?? "";
    list.hidden = list.length < 2;
  }

  /** One of the site's lessons is edited as a copy. */
  async function edit(): Promise<void> {
    isWanted = true;
    if (desk.shownDraft) return render();
    const { text, files } = await desk.settled();
    await desk.choose(newDraft(`${desk.place}.md`, text), files);
  }

  function close(): void {
    isWanted = false;
    desk.mistakes = [];
    render();
    one(desk.root, "[data-action=edit]").focus();
  }

  area.addEventListener("input", () => {
    desk.amend(area.value);
    clearTimeout(pause);
    pause = setTimeout(() => desk.refresh(), PAUSE_MS);
  });
  list.addEventListener("change", () =>
    desk.attempt(async () => {
      const draft = (await allDrafts()).find(({ id }) => id === list.value);
      await desk.choose(draft, draft && (await filesOf(draft)));
    }),
  );
  onAction(desk.root, "edit", () => (root.hidden ? desk.attempt(edit) : close()));
  onAction(root, "close-writer", close);
  onAction(root, "save-text", () => save(desk.draft?.name ?? "", area.value, "text/markdown"));
  onAction(root, "delete-draft", () => confirmation.toggleAttribute("hidden"));
  onAction(root, "delete-draft-now", () =>
    desk.attempt(async () => {
      confirmation.hidden = true;
      if (desk.draft) await deleteDraft(desk.draft);
      await desk.choose();
    }),
  );
  one(document, "[data-action=write]").addEventListener("click", (event) => {
    isWanted = true;
    if (!desk.hasOwn || desk.draft) return render();
    event.preventDefault();
    desk.attempt(async () => desk.choose(newDraft("lesson.md", await readText("starter.md"))));
  });
  for (const type of ["blank", "write"]) {
    desk.addEventListener(type, () => {
      isWanted = true;
      render();
    });
  }
  desk.addEventListener("change", render);
  for (const type of ["kept", "open"]) desk.addEventListener(type, listDrafts);
  desk.addEventListener("unkept", () => one(root, "[data-unkept]").removeAttribute("hidden"));
}
