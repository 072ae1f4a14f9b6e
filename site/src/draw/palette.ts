// Canvases take their colours and face from the style sheet, and are redrawn when those change.

const known = new Map<string, string>();

export const theme = new EventTarget();

let source: Element = document.documentElement;

export function styleValue(name: string): string {
  if (!known.has(name))
    known.set(name, getComputedStyle(source).getPropertyValue(`--${name}`).trim());
  return known.get(name) ?? "";
}

/** Draw in the colours that hold inside an element. */
export function inColoursOf(element: Element, draw: () => void): void {
  const page = source;
  source = element;
  known.clear();
  draw();
  source = page;
  known.clear();
}

for (const query of ["(prefers-color-scheme: dark)", "print"]) {
  matchMedia(query).addEventListener("change", () => {
    known.clear();
    theme.dispatchEvent(new Event("change"));
  });
}
// Text that was measured in a stand-in face has to be measured again.
document.fonts.ready.then(() => theme.dispatchEvent(new Event("change")));
