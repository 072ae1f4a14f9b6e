// A figure's native inputs, read and written as settings. Python decides what is valid.
import { least, range } from "d3-array";
import { all } from "./dom";
import type { Settings, Value } from "./scene";

type Input = HTMLInputElement | HTMLSelectElement;

const percent = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 5 });
const plain = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });

/** A slider with stops stands at the number of a stop, so that it can be logarithmic. */
function stopsOf(input: Input): number[] | undefined {
  return input.dataset.stops?.split(" ").map(Number);
}

function nearest(values: number[], to: number): number {
  return least(values, (value) => Math.abs(value - to)) ?? to;
}

/** A number box that is empty or half typed, such as "-", has no value yet. */
function read(input: Input): Value | undefined {
  if (input instanceof HTMLInputElement && input.type === "checkbox") return input.checked;
  if (input instanceof HTMLInputElement && input.type === "radio" && !input.checked) return;
  if (input.type !== "range" && input.type !== "number") return input.value;
  if (input.value === "") return;
  return stopsOf(input)?.[Number(input.value)] ?? Number(input.value);
}

function inWords(input: Input): string {
  if (input instanceof HTMLSelectElement) return input.selectedOptions[0]?.text ?? "";
  if (input.type === "radio") return input.parentElement?.textContent?.trim() ?? "";
  return input.getAttribute("aria-valuetext") ?? (input.value || input.placeholder);
}

export class Controls {
  private readonly inputs: Input[];
  private settings: Settings = {};

  constructor(root: HTMLElement, onChange: (changes: Settings, isDrag: boolean) => void) {
    this.inputs = all<Input>(root, "[data-control] [data-setting]");
    for (const input of this.inputs) {
      input.addEventListener("input", () => {
        const value = read(input);
        if (value !== undefined) onChange({ [input.name]: value }, input.type === "range");
      });
      if (input.type === "number") input.addEventListener("blur", () => this.show(this.settings));
    }
  }

  /** What the inputs say. Before the first `show`, that includes what a quick reader has moved. */
  read(): Settings {
    const pairs = this.inputs.map((input) => [input.name, read(input)]);
    return Object.fromEntries(pairs.filter(([, value]) => value !== undefined));
  }

  show(settings: Settings): void {
    this.settings = settings;
    for (const input of this.inputs) {
      const value = settings[input.name];
      if (input instanceof HTMLSelectElement) input.value = String(value);
      else if (input.type === "checkbox") input.checked = ["true", "1"].includes(String(value));
      else if (input.type === "radio") input.checked = input.value === value;
      else if (input.type === "range") showSlider(input, Number(value));
      else showNumber(input, value);
    }
  }

  /** These settings in the words of their controls. */
  describe(names: string[]): string {
    const phrases = this.inputs.flatMap((input) => {
      if (!names.includes(input.name) || (input.type === "radio" && !read(input))) return [];
      const label = input.closest<HTMLElement>("[data-control]")?.dataset.label ?? input.name;
      if (input.type === "checkbox") return read(input) ? label : [];
      return `${label}: ${inWords(input)}`;
    });
    return phrases.join(" · ");
  }

  /** The value nearest to this one at which a slider can stand. */
  snap(name: string, value: number): number {
    const input = this.inputs.find((input) => input.name === name);
    if (!(input instanceof HTMLInputElement)) return value;
    const [low, high, step] = [input.min, input.max, input.step].map(Number);
    const stops = stopsOf(input) ?? range(low, high + step / 2, step);
    return Number(nearest(stops, value).toPrecision(12));
  }
}

function showSlider(input: HTMLInputElement, value: number): void {
  if (!Number.isFinite(value)) return;
  const stops = stopsOf(input);
  input.value = String(stops ? stops.indexOf(nearest(stops, value)) : value);
  const text = ("percent" in input.dataset ? percent : plain).format(value);
  if (input.getAttribute("aria-valuetext") === text) return;
  input.setAttribute("aria-valuetext", text);
  input.closest("[data-control]")?.querySelector(".readout")?.replaceChildren(text);
}

function showNumber(input: HTMLInputElement, value: Value): void {
  input.placeholder = String(value); // so that an emptied box still shows the value in use
  const typing = input === document.activeElement && (!input.value || +input.value === +value);
  if (!typing) input.value = String(value);
}
