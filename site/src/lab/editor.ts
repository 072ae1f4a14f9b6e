// The student's own remedy. Its code reaches Python only when Run is pressed.
import { messageOf, onAction, one } from "../dom";
import type { Lab } from "./lab";

export function addEditor(lab: Lab): void {
  const { figure } = lab;
  const root = one(figure.root, '[data-control="editor"]');
  const code = one<HTMLTextAreaElement>(root, "textarea");
  const output = one(root, "[data-output]");
  const [run, stop] = ["run", "stop"].map((name) =>
    one<HTMLButtonElement>(root, `[data-action="${name}"]`),
  );
  const example = lab.work.code;
  let stopped = false;

  function numberLines(): void {
    const lines = code.value.split("\n");
    code.rows = lines.length;
    one(root, ".line-numbers").textContent = lines.map((_, i) => i + 1).join("\n");
  }

  function typed(): void {
    lab.work.code = code.value;
    lab.shelf.keep({ code: code.value });
    numberLines();
  }

  function running(now: boolean): void {
    const hadFocus = root.querySelector("button:focus");
    [run.disabled, stop.disabled] = [now, !now];
    if (hadFocus) (now ? stop : run).focus();
  }

  lab.addEventListener("work", () => {
    if (code.value !== lab.work.code) code.value = lab.work.code;
    numberLines();
  });
  code.addEventListener("input", typed);
  onAction(root, "example", () => {
    if (code.value !== example && !confirm("Replace your code with the example?")) return;
    code.value = example;
    typed();
  });

  onAction(root, "run", async () => {
    running(true);
    stopped = false;
    output.textContent = "Running…";
    try {
      await figure.scheduler.python.load("editor");
      const request = { do: "remedy", ...(await lab.request()) };
      output.textContent = (await figure.scheduler.ask<{ text: string }>(request)).text;
      figure.set({ strategy: "own" });
    } catch (error) {
      output.textContent = stopped ? "Stopped. Your work is as you left it." : messageOf(error);
    }
    running(false);
  });
  onAction(root, "stop", () => {
    stopped = true;
    figure.scheduler.python.start(); // ending the worker is the only way to end a loop
  });
}
