// Files that are dropped or picked: a lesson, its tables and pictures, and students' answers.
import { bytesOf, onAction, one } from "../dom";
import { formatLink } from "../link";
import type { Desk } from "./desk";
import { newDraft } from "./drafts";
import type { Marks } from "./marks";
import { type Files, lessonOf } from "./page";

const isLesson = ({ name }: File) => /\.(md|markdown)(\.txt)?$/i.test(name);
const isHandIn = ({ name }: File) => /\.json$/i.test(name);

function mentions(text: string, name: string): boolean {
  const spellings = [name, encodeURI(name), String(new URLSearchParams({ "": name })).slice(1)];
  return spellings.some((spelling) => text.includes(spelling));
}

function lineFor(name: string): string {
  if (/\.(png|jpe?g|gif|webp)$/i.test(name)) return `\n![](<${name}>)\n`;
  return `\n![](${formatLink({ id: "lab", settings: { source: `table-${name}` } })})\n`;
}

export function addFiles(desk: Desk, marks: Marks): void {
  const { limits } = desk.python;

  async function take(given: File[]): Promise<void> {
    const lessons = given.filter(isLesson);
    if (lessons.length > 1) throw new Error("Open one lesson at a time.");
    if (!lessons.length && !desk.open && !desk.mistakes.length) await desk.settled();
    let text = desk.shownDraft?.text ?? desk.open?.text ?? "";
    if (lessons.length) {
      const bytes = await bytesOf(lessons[0], limits.text);
      desk.say(`Reading ${lessons[0].name}…`);
      ({ text } = await desk.python.ask<{ text: string }>("text", {}, bytes));
    }
    // Among answers, any file that the lesson does not ask for was handed in too.
    const others = given.filter((file) => !isLesson(file));
    const handed = others.some(isHandIn) ? others.filter(({ name }) => !mentions(text, name)) : [];
    const files: Files = {};
    for (const file of others.filter((file) => !handed.includes(file))) {
      files[file.name] = await bytesOf(file, limits.table);
    }

    if (lessons.length) {
      const held = Object.entries({ ...desk.open?.files, ...desk.files });
      const wanted = Object.fromEntries(held.filter(([name]) => mentions(text, name)));
      await desk.choose(newDraft(lessons[0].name, text), { ...wanted, ...files });
    } else if (Object.keys(files).length) await attach(files);
    if (handed.length) await marks.add(handed);
  }

  /** A file that the draft does not use yet gets a line at its end. */
  async function attach(files: Files): Promise<void> {
    const draft = desk.shownDraft;
    if (!draft) throw new Error("To add a table or a picture to this lesson, press Edit first.");
    const unused = Object.keys(files).filter((name) => !mentions(draft.text, name));
    desk.amend(draft.text + unused.map(lineFor).join(""), files);
    if (unused.length) desk.dispatchEvent(new Event("write"));
    await desk.refresh();
  }

  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
  window.addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  window.addEventListener(
    "drop",
    (event) => {
      const given = [...(event.dataTransfer?.files ?? [])];
      const { id } = desk.router.place;
      const isOurs = lessonOf(id) || given.some(isLesson) || (id !== "lab" && given.some(isHandIn));
      if (!given.length || !isOurs) return;
      event.preventDefault();
      event.stopImmediatePropagation(); // The lab would read it as a table.
      desk.isReceiving = true;
      if (!lessonOf(id)) desk.router.go(desk.place || "lesson");
      scrollTo(0, 0);
      desk.attempt(() => take(given)).then(() => Object.assign(desk, { isReceiving: false }));
    },
    true,
  );

  for (const [name, use] of Object.entries({ lesson: take, answers: marks.add.bind(marks) })) {
    const picker = one<HTMLInputElement>(desk.root, `input[name=${name}]`);
    onAction(desk.root, `pick-${name}`, () => picker.click());
    picker.addEventListener("change", () => {
      const given = [...(picker.files ?? [])];
      picker.value = "";
      if (given.length) desk.attempt(() => use(given));
    });
  }
}
