// A student's name and answers: kept in this browser, and handed in as one file.
import { all, messageOf, onAction, one, save } from "../dom";
import { Lab } from "../lab/lab";
import { differing } from "../state";
import type { Desk, Open } from "./desk";
import { STORED, type Task } from "./page";

interface Written {
  task: number;
  question: string;
  text: string;
}

interface Sheet {
  student: string;
  answers: Written[];
}

type Field = HTMLInputElement | HTMLTextAreaElement;
const TYPING_MS = 400;

export function addAnswers(desk: Desk, { page, article, figures, signal }: Open): void {
  const { tasks, title } = page;
  if (!tasks.length) return;
  const part = (name: string) =>
    one<HTMLTemplateElement>(desk.root, `template[data-${name}]`).content.cloneNode(true);
  const boxOf = (task: Task) => one(article, `[data-task="${task.number}"]`);
  const figureOf = (task: Task) => figures.find(({ id }) => id === task.figure);
  const seeded = tasks.filter((task) => task.seeded);
  article.append(part("hand-in"));
  for (const task of seeded) one(boxOf(task), ".fields").prepend(part("student"));

  const footer = one(article, ".hand-in");
  const names = all<Field>(article, "[name=student]");
  const fields = tasks.flatMap((task) =>
    all<Field>(boxOf(task), "[data-answer]").map((field) => ({ task, field })),
  );
  const key = `${STORED}answers:${title}`;
  const say = (text: string) => one(footer, "[role=status]").replaceChildren(text);
  let sheet: Sheet = { student: "", answers: [] };
  let seeding: { student: string; done: Promise<unknown> } | undefined;
  let typing: ReturnType<typeof setTimeout> | undefined;

  /** By its question or, if the teacher has reworded that, by its number. */
  function answerTo({ number, question }: Task): Written | undefined {
    const isLoose = (answer: Written) => !tasks.some((task) => task.question === answer.question);
    const isTwin = tasks.some((task) => task.question === question && task.number !== number);
    return (
      sheet.answers.find((a) => a.question === question && (!isTwin || a.task === number)) ??
      sheet.answers.find((a) => a.task === number && isLoose(a))
    );
  }

  function read(): void {
    try {
      sheet = JSON.parse(localStorage.getItem(key) ?? "") ?? sheet;
    } catch {
      // Nothing is stored yet, or storage is barred, which `write` will say.
    }
    render();
  }

  function write(changes: Partial<Sheet>): void {
    sheet = { ...sheet, ...changes };
    try {
      localStorage.setItem(key, JSON.stringify(sheet));
    } catch {
      for (const hint of all(article, ".task, .hand-in")) hint.classList.add("unkept");
    }
    say("");
    render();
  }

  function isAnswered(task: Task): boolean {
    const state = task.kind === "lab" && figureOf(task)?.state;
    if (state) return differing(state.defaults, state.settings).length > 0;
    return Boolean(answerTo(task)?.text.trim());
  }

  function render(): void {
    const show = (field: Field, value = "") => {
      if (field.value !== value) field.value = value;
    };
    for (const name of names) show(name, sheet.student);
    for (const { task, field } of fields) show(field, answerTo(task)?.text);
    const left = tasks.filter((task) => !isAnswered(task)).map(({ number }) => number);
    one(footer, "[data-left]").textContent = left.length
      ? `Still to answer: task${left.length > 1 ? "s" : ""} ${left.join(", ")}.`
      : "Every task has an answer.";
    clearTimeout(typing);
    typing = setTimeout(() => seed().catch((error) => say(messageOf(error))), TYPING_MS);
  }

  /** Give each seeded figure the seed of the present name, or with no name the lesson's own. */
  async function seed(): Promise<void> {
    const { student } = sheet;
    if (!seeded.length || signal.aborted || (!seeding && !student)) return;
    const ask = async () => {
      const { seed } = await desk.python.ask<{ seed: number | null }>("seed", { student });
      for (const task of seeded) {
        const figure = figureOf(task);
        if (figure instanceof Lab) await figure.restored;
        const own = page.figures.find(({ id }) => id === task.figure)?.preview.settings.seed ?? 0;
        if (student === sheet.student && !signal.aborted) figure?.fix({ seed: seed ?? own });
      }
    };
    if (seeding?.student !== student) seeding = { student, done: ask() };
    await seeding.done.catch((error) => {
      seeding = undefined;
      throw error;
    });
  }

  async function answerOf(task: Task): Promise<object> {
    const [lab, about] = [figureOf(task), { task: task.number, question: task.question }];
    if (task.kind !== "lab" || !(lab instanceof Lab)) {
      return { ...about, text: answerTo(task)?.text ?? "" };
    }
    await lab.restored;
    return { ...about, lab: { settings: lab.state.settings, picks: lab.work.picks } };
  }

  async function handIn(): Promise<void> {
    const student = sheet.student.trim();
    if (!student) {
      one(footer, "[name=student]").focus();
      return say("Type your name or number first.");
    }
    await seed().catch(() => {}); // Without Python, what was written can still be handed in.
    const answers = await Promise.all(tasks.map(answerOf));
    const file = { ...JSON.parse(footer.dataset.format ?? ""), lesson: title, student, answers };
    const name = `answers-${student.replace(/[^\p{L}\p{N}]+/gu, "-")}.json`;
    save(name, JSON.stringify(file, null, 1), "application/json");
    say(`Saved ${name}. Send that file to your teacher.`);
  }

  for (const name of names) name.addEventListener("input", () => write({ student: name.value }));
  for (const { task, field } of fields) {
    field.addEventListener("input", () => {
      const others = sheet.answers.filter((answer) => answer !== answerTo(task));
      const answer = { task: task.number, question: task.question, text: field.value };
      write({ answers: [...others, answer] });
    });
  }
  for (const task of tasks) figureOf(task)?.addEventListener("change", render);
  window.addEventListener("storage", (event) => event.key === key && read(), { signal });
  onAction(footer, "hand-in", handIn);
  onAction(footer, "clear-answers", () => one(footer, "[data-confirm]").toggleAttribute("hidden"));
  onAction(footer, "clear-answers-now", async () => {
    one(footer, "[data-confirm]").hidden = true;
    write({ student: "", answers: [] });
    for (const lab of tasks.map(figureOf).filter((figure) => figure instanceof Lab)) {
      await lab.restored;
      lab.state.settings = lab.state.defaults;
      lab.replace({ work: lab.empty, undo: [], redo: [], comparison: null });
    }
  });
  read();
}
