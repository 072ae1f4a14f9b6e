// Small conveniences for finding, patching and saving things in the page.
import morphdom from "morphdom";

export function one<T extends Element = HTMLElement>(root: ParentNode, selector: string): T {
  const found = root.querySelector<T>(selector);
  if (!found) throw new Error(`The page has no ${selector}.`);
  return found;
}

export function all<T extends Element = HTMLElement>(root: ParentNode, selector: string): T[] {
  return [...root.querySelectorAll<T>(selector)];
}

export function onAction(root: ParentNode, action: string, handler: () => void): void {
  for (const button of all(root, `[data-action="${action}"]`)) {
    button.addEventListener("click", handler);
  }
}

/** `scrollIntoView`, for this window only: that one also scrolls any page that embeds ours. */
export function scrollToShow(element: Element, block: "start" | "nearest" = "start"): void {
  const { top, bottom } = element.getBoundingClientRect();
  const above = top - Number.parseFloat(getComputedStyle(element).scrollMarginTop);
  const below = Math.max(0, bottom - innerHeight);
  (element.closest("[data-fit] .current") ?? window).scrollBy(
    0,
    block === "start" ? above : Math.min(above, below),
  );
}

const patched = new WeakMap<Element, string>();

/** Show HTML that Python made and escaped, keeping the focus and the plots where they are. */
export function patch(region: HTMLElement, html: string): void {
  if (patched.get(region) === html) return;
  patched.set(region, html);
  const next = region.cloneNode() as HTMLElement;
  next.innerHTML = html;
  morphdom(region, next, {
    childrenOnly: true,
    getNodeKey: (node) => {
      const plot = node instanceof HTMLElement && node.dataset.plot;
      return plot ? `plot-${plot}` : undefined;
    },
    onBeforeElUpdated: (from, to) => {
      if (!from.dataset.plot) return true;
      if (!to.hasAttribute("tabindex")) from.removeAttribute("tabindex");
      for (const { name, value } of to.attributes) {
        if (from.getAttribute(name) !== value) from.setAttribute(name, value);
      }
      return false;
    },
  });
}

/** The reader has changed inputs in a region, so its next patch must not be skipped. */
export function unpatch(region: HTMLElement): void {
  patched.delete(region);
}

export function save(name: string, contents: BlobPart, type: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([contents], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function toBase64(bytes: BlobPart): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([bytes]));
  return new Promise((resolve) => {
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
  });
}

export async function bytesOf(file: File, limit: number) {
  if (file.size <= limit) return new Uint8Array(await file.arrayBuffer());
  const most = limit < 2 ** 20 ? `${limit / 1000} kB` : `${limit / 2 ** 20} MB`;
  throw new Error(`${file.name} is larger than the limit of ${most}.`);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
