// The box for code: a plain text area, which gains CodeMirror once it comes into view.
import { one } from "../dom";
import { readAsset } from "../runtime/assets";
import type { Editor } from "./codemirror";

export class CodeBox {
  private readonly area: HTMLTextAreaElement;
  private editor?: Editor;

  constructor(
    private readonly root: HTMLElement,
    private readonly on: { typed(): void; run(): void },
  ) {
    this.area = one(root, "textarea");
    this.area.addEventListener("input", () => {
      this.editor?.show(this.text);
      on.typed();
    });
    // If the download fails, the text area still works, and coming back to it tries again.
    new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) this.load().catch(() => {});
    }).observe(root);
  }

  get text(): string {
    return this.area.value;
  }

  set text(text: string) {
    this.area.value = text;
    this.editor?.show(this.text);
  }

  /** Mark the line that failed, or with 0 none. */
  blame(line: number): void {
    this.editor?.blame(line);
  }

  private async load(): Promise<void> {
    if (this.editor) return;
    const source = new TextDecoder().decode(await readAsset("codemirror.js"));
    if (this.editor) return;
    // The page's security policy lists this script's hash, so nothing else could run this way.
    document.head.append(Object.assign(document.createElement("script"), { text: source }));
    const { area, on } = this;
    const names = ["aria-label", "aria-describedby"];
    const attributes = Object.fromEntries(names.map((n) => [n, area.getAttribute(n) ?? ""]));
    const typed = (text: string) => {
      area.value = text;
      on.typed();
    };
    this.editor = makeEditor(this.root, { ...attributes, tabindex: "0" }, { ...on, typed });
    this.editor.show(this.text);
    if (document.activeElement === area) this.editor.focus(area.selectionStart, area.selectionEnd);
    Object.assign(area, { className: "unseen", tabIndex: -1 });
    area.setAttribute("aria-hidden", "true");
  }
}
