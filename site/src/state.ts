// Everything that is true of one figure. Its controls, the address, storage, exports and Reset
// all read this; the document only shows it.
import type { Picks, Scene, Settings } from "./scene";

/** A scene, with what made it. */
export interface Shown {
  scene: Scene;
  settings: Settings;
  revision: number;
  /** It has some of a long job's results, and more are to come. */
  unfinished?: boolean;
}

/** The part that lasts through a reload or Back. */
export interface Choices {
  /** Where Reset leads: the link's values, or else the defaults. */
  start: { settings: Settings; picks: Picks };
  settings: Settings;
  hidden: string[];
}

export class FigureState implements Choices {
  /** The figure's own, or those that a lesson gave it. */
  defaults: Settings;
  start: Choices["start"];
  settings: Settings;
  hidden: string[];
  status: "preview" | "busy" | "live" | "error" = "preview";
  /** Counts changes to whatever a scene depends on besides its settings, such as a drawing. */
  revision = 0;

  constructor(
    public shown: Shown,
    /** What a lesson has chosen and hidden. No address undoes it. */
    readonly given: { picks: Picks; hidden: string[] },
  ) {
    this.defaults = this.settings = shown.settings;
    this.start = { settings: shown.settings, picks: given.picks };
    this.hidden = given.hidden;
  }

  /** Whether the scene on show belongs to other settings. */
  get isOutdated(): boolean {
    const { settings, revision } = this.shown;
    return revision !== this.revision || differing(settings, this.settings).length > 0;
  }

  /** Whether the scene on show is the whole of that of the present settings. */
  get isCurrent(): boolean {
    return !this.isOutdated && !this.shown.unfinished;
  }

  /** Nothing, unless a link or the reader has set something. */
  get choices(): Choices | undefined {
    const { start, settings, hidden, defaults } = this;
    const chosen = start.settings !== defaults || differing(defaults, settings).length > 0;
    return chosen ? { start, settings, hidden } : undefined;
  }

  /** These changes, without those that a hidden control would have to make. */
  permitted(changes: Settings): Settings {
    return Object.fromEntries(Object.entries(changes).filter(([n]) => !this.hidden.includes(n)));
  }

  /** Whether these values can be reached with the controls that are left. */
  allows(values: Settings): boolean {
    return !differing(values, this.settings).some((name) => this.hidden.includes(name));
  }
}

/** The names in `these` whose values are not those in `others`. Links hold every value as text. */
export function differing(these: Settings, others: Settings): string[] {
  return Object.keys(these).filter((name) => {
    const [one, other] = [String(these[name]), String(others[name])];
    return one !== other && (!one || Number(one) !== Number(other));
  });
}
