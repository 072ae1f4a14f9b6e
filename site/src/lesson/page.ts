// A lesson as Python has laid it out (cart/figures/lessons/page.py), and its elements.
import { all, one } from "../dom";
import type { Bytes } from "../runtime/archive";
import { lendAsset, readText } from "../runtime/assets";
import type { Settings } from "../scene";

export interface Task {
  number: number;
  question: string;
  kind: "text" | "number" | "lab";
  figure: string | null;
  /** The number in its lab to make as high as possible. */
  goal: string | null;
  /** Whether the student's name sets its figure's seed. */
  seeded: boolean;
}

interface Placed {
  id: string;
  name: string;
  /** Stays the same for as long as its line does. */
  key: string;
  given: string[];
  table: string | null;
  caption: string;
  preview: { settings: Settings; hidden: string[] };
}

export interface LessonPage {
  title: string;
  /** Without the answers to its tasks. */
  source: string;
  words: Record<string, string>;
  gaps: Record<string, string>;
  html: string;
  figures: Placed[];
  tasks: Task[];
  /** The asset that holds each of its tables and pictures, if the site has them. */
  files?: Record<string, string>;
}

export type Files = Record<string, Bytes>;

/** A lesson's own address, which those of its slides start with. */
export const lessonOf = (id: string) => /^(lesson|plan-15|plan-50)(-\d+)?$/.exec(id)?.[1];

/** Two copies of the site on one host each keep their own. See docs/formats.md. */
export const STORED = `rare-class-lesson:${location.pathname.replace(/index\.html$/, "")}:1:`;

export async function articleOf(page: LessonPage, files: Files): Promise<HTMLElement> {
  const blanks: Record<string, string> = JSON.parse(await readText("figures.json"));
  const article = document.createElement("article");
  article.dataset.lesson = "";
  article.innerHTML = page.html;
  for (const placed of page.figures) {
    const html = blanks[placed.name].replace(/w⟦\w+⟧/gi, (gap) => page.gaps[gap]);
    const root = figureOf(html, placed);
    root.dataset.keptAs = `${STORED}lab:${page.title}:${placed.key}`;
    if (placed.table) offerTable(root, placed.table, files[placed.table]);
    one(article, `#${placed.id} > figure`).replaceWith(root);
  }
  for (const image of all<HTMLImageElement>(article, "img[data-file]")) {
    image.src = URL.createObjectURL(new Blob([files[image.dataset.file ?? ""]]));
    image.onload = () => URL.revokeObjectURL(image.src);
  }
  return article;
}

function figureOf(html: string, { id, key, given, caption, preview }: Placed): HTMLElement {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  const root = document.adoptNode(one(template.content, "[data-figure]"));
  // The article has the same figure, with the same ids.
  for (const name of ["id", "for", "aria-labelledby", "aria-describedby", "aria-controls"]) {
    for (const element of all(root, `[${name}]`)) {
      element.setAttribute(name, element.getAttribute(name)?.replace(/\S+/g, `${id}-$&`) ?? "");
    }
  }
  Object.assign(root.dataset, { key, given: given.join(" ") });
  root.insertAdjacentHTML("afterbegin", caption);
  one(root, "script[data-preview]").textContent = JSON.stringify([preview]);
  if (preview.hidden.includes("editor"))
    root.querySelector("[name=strategy] [value=own]")?.remove();
  return root;
}

function offerTable(lab: HTMLElement, name: string, bytes: Bytes): void {
  const option = new Option(name, `table-${name}`);
  option.dataset.asset = `lesson's ${name}`;
  lendAsset(option.dataset.asset, bytes);
  one(lab, "select[name=source]").append(option);
}
