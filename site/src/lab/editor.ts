// The student's own remedy. Python runs it only when Run is pressed.
import { messageOf, onAction, one, scrollToShow } from "../dom";
import { CodeBox } from "./codebox";
import type { Lab } from "./lab";

export function addEditor(lab: Lab): void {
  const root = one(lab.root, '[data-control="editor"]');
  const code = new CodeBox(one(root, ".editor"), {
    typed: () => isRestored && typed(),
    run: () => run.click(),
  });
  const output = one(root, "[data-output]");
  const shortcut = one(lab.root, '[data-action="rerun"]');
  const [run, stop] = ["run", "stop"].map((name) =>
    one<HTMLButtonElement>(root, `[data-action="${name}"]`),
  );
  /** The code that the reader last chose to run. Code from a file has to be seen first. */
  let approved: string | undefined;
  let stopped = false;
  let isRestored = false;

  function render(): void {
    if (code.text !== lab.work.code) {
      code.text = lab.work.code;
      output.textContent = "";
    }
    shortcut.hidden = root.hidden || !lab.state.shown.scene.extras.notRun;
    shortcut.textContent = approved === lab.work.code ? "Run my code again" : "Go to the code";
  }

  async function typed(): Promise<void> {
    const { text } = code;
    await lab.amend(() => ({ code: text }), lab.state.settings.strategy === "own");
    render();
  }

  function running(now: boolean): void {
    const hadFocus = root.querySelector("button:focus");
    [run.disabled, stop.disabled] = [now, !now];
    if (hadFocus) (now ? stop : run).focus();
  }

  async function runCode(): Promise<void> {
    running(true);
    stopped = false;
    approved = lab.work.code;
    output.textContent = "Running…";
    code.blame(0);
    try {
      const [request] = await Promise.all([lab.request(), lab.scheduler.python.load("editor")]);
      const { text } = await lab.scheduler.ask<{ text: string }>({ do: "remedy", ...request });
      output.textContent = text;
      lab.state.revision++;
      lab.set({ strategy: "own" });
    } catch (error) {
      output.textContent = stopped ? "Stopped. Your work is as you left it." : messageOf(error);
      const reply = (error as Error).cause as { line?: number } | undefined;
      if (approved === lab.work.code) code.blame(reply?.line ?? 0);
      scrollToShow(output, "nearest");
    }
    running(false);
  }

  // Whatever was typed before the stored code arrived replaces it, as a step that can be undone.
  lab.restored.then(async () => {
    const early = code.text;
    if (early !== lab.empty.code) await lab.edit({ label: "typing", work: { code: early } });
    isRestored = true;
    lab.addEventListener("render", render);
    render();
  });
  onAction(root, "example", () => {
    if (lab.work.code === lab.empty.code) return;
    lab.edit({ label: "Back to the example", work: { code: lab.empty.code } }).then(() => {
      output.textContent = "Undo brings your code back.";
    });
  });
  onAction(root, "run", runCode);
  onAction(lab.root, "rerun", () => {
    if (approved === lab.work.code && !run.disabled) runCode();
    else scrollToShow(root);
  });
  onAction(root, "stop", () => {
    stopped = true;
    lab.scheduler.python.start(); // ending the worker is the only way to end a loop
  });
}
