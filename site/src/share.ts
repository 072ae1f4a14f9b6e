// Taking things away: links, results and scripts.
import { all, onAction, one, save } from "./dom";
import type { Figure } from "./figure";
import { lessonLine } from "./lesson/line";
import { formatLink } from "./link";
import { savePicture } from "./picture";

const parts = () => {
  const dialog = one<HTMLDialogElement>(document, "dialog");
  return {
    dialog,
    field: one<HTMLTextAreaElement>(dialog, "textarea"),
    options: one<HTMLFormElement>(dialog, "[data-link-options]"),
    said: one(dialog, "[role=status]"),
  };
};

export function addDialog(): void {
  const { dialog } = parts();
  onAction(dialog, "close", () => dialog.close());
  onAction(dialog, "copy", copy);
}

async function copy(): Promise<void> {
  const { field, said } = parts();
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    said.textContent = "Copied.";
  } catch {
    // Plain HTTP, as on a classroom network, has no clipboard.
    said.textContent = "Selected. Copy it with your keyboard or menu.";
  }
}

export function offerText(title: string, text: string, isLink = false): void {
  const { dialog, field, options, said } = parts();
  one(dialog, "h2").textContent = title;
  field.value = text;
  field.rows = isLink ? 4 : 16;
  options.hidden = !isLink;
  said.textContent = "";
  dialog.showModal();
  if (!isLink) copy(); // A link has its options to settle first.
}

/** What the reader last ticked for each figure. */
const ticked = new WeakMap<Figure, string[]>();

function offerLink(figure: Figure): void {
  const { field, options, said } = parts();
  const hidden = ticked.get(figure) ?? figure.state.hidden;
  const boxes = all(figure.root, "[data-control]").map((control) => {
    const name = control.dataset.control ?? "";
    const box = Object.assign(document.createElement("input"), { type: "checkbox", name: "hide" });
    Object.assign(box, { value: name, checked: hidden.includes(name) });
    const label = document.createElement("label");
    label.append(box, ` ${control.dataset.label}`);
    return label;
  });
  one(options, "[data-hide-list]").replaceChildren(...boxes);

  const text = () => {
    const chosen = new FormData(options);
    const mode = String(chosen.get("mode"));
    const hide = chosen.getAll("hide").map(String);
    if (mode === "lesson") return lessonLine(figure, hide);
    const hash = formatLink({ ...figure.linkToShare(), hide, mode });
    const address = new URL(hash, location.href).href;
    if (mode !== "embed") return address;
    const frame = Object.assign(document.createElement("iframe"), { title: "The Rare Class" });
    Object.assign(frame, { width: "100%", height: "720", allow: "clipboard-write" });
    return frame.outerHTML.replace(" ", ` src="${address.replaceAll("&", "&amp;")}" `);
  };
  options.oninput = () => {
    ticked.set(figure, new FormData(options).getAll("hide").map(String));
    field.value = text();
    said.textContent = "";
  };
  offerText("A link to these settings", text(), true);
}

async function saveResults(figure: Figure): Promise<void> {
  const request = { do: "csv", figure: figure.name, ...(await figure.request()) };
  const { text } = await figure.scheduler.run<{ text: string }>(`${figure.id} csv`, request);
  save(`${figure.name}.csv`, text, "text/csv");
}

/** The menu closes as menus do: on Escape, on a click elsewhere, and once something is taken. */
function closeWhenDone(menu: HTMLDetailsElement): void {
  document.addEventListener(
    "click",
    ({ target }) => {
      const isDone = (target as Element).closest("button:not(.seed *)");
      if (!menu.open || (menu.contains(target as Node) && !isDone)) return;
      if (menu.contains(document.activeElement)) one(menu, "summary").focus();
      menu.open = false;
    },
    true,
  );
  menu.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !menu.open) return;
    event.stopPropagation();
    menu.open = false;
    one(menu, "summary").focus();
  });
}

export function addSharing(figure: Figure): void {
  closeWhenDone(one(figure.root, ".menu"));
  onAction(figure.root, "link", () => offerLink(figure));
  onAction(figure.root, "png", () => figure.attempt(() => savePicture(figure)));
  onAction(figure.root, "light-png", () => figure.attempt(() => savePicture(figure, true)));
  onAction(figure.root, "csv", () => figure.attempt(() => saveResults(figure)));
}
