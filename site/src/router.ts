// The address decides what is on screen: the article, the lab, a lesson, a slide, or one figure.
import { all, scrollToShow } from "./dom";
import type { Figure } from "./figure";
import { lessonOf } from "./lesson/page";
import { formatLink, type Link, parseLink } from "./link";
import { Visit } from "./visit";

const page = document.documentElement;
/** Browsers limit how often the address may change, so a drag records only now and then. */
const RECORD_MS = 250;

/** Sends "show" when the place or the mode has changed. */
export class Router extends EventTarget {
  place = { id: "", mode: "" };
  /** What must happen before a place can be shown, if it is in a lesson that is not yet open. */
  awaited: (id: string) => Promise<void> | undefined = () => undefined;
  private waiting?: Promise<void>;
  private readonly visit = new Visit();
  /** The address of a link in the page that has just been clicked. */
  private clicked = "";
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly figures: Map<string, Figure>) {
    super();
    history.scrollRestoration = "manual"; // The browser would scroll before the view has changed.
    window.addEventListener("popstate", () => this.arrive());
    window.addEventListener("scroll", () => this.rememberScroll(), { passive: true });
    document.addEventListener("click", (event) => this.onClick(event));
  }

  start(): void {
    const [own, isFirst] = [[...this.figures.values()], !this.visit.memory.entries.length];
    for (const figure of own) this.recall(figure);
    this.arrive();
    if (isFirst && !this.place.id) this.rememberScroll(); // The reader may have begun already.
    for (const figure of own) this.watch(figure);
  }

  /** Take on a lesson's figures. What was chosen for one is forgotten if its line has changed. */
  adopt(figures: Figure[]): void {
    for (const figure of figures) {
      this.visit.expect(figure.id, figure.root.dataset.key ?? "");
      this.recall(figure);
      this.watch(figure);
    }
  }

  release(figures: Figure[]): void {
    for (const figure of figures) {
      figure.scheduler.cancel(figure.id);
      this.figures.delete(figure.id);
    }
  }

  /** Go to a place as a link would. */
  go(id: string): void {
    this.rememberScroll();
    if (location.hash !== `#${id}`) history.pushState(null, "", `#${id}`);
    this.arrive();
  }

  /** Show another place without adding to the history. */
  replace(id: string, mode: string): void {
    this.show(id, mode);
    this.record();
  }

  /** Add to the history, so that Back returns to what is on screen now. */
  branch(): void {
    this.rememberScroll();
    history.pushState(null, "");
    this.visit.arrive();
  }

  private recall(figure: Figure): void {
    const choices = this.visit.memory.figures[figure.id];
    if (choices) figure.resume(choices);
  }

  private watch(figure: Figure): void {
    figure.addEventListener("change", () => figure.root.isConnected && this.remember(figure));
    this.visit.memory.figures[figure.id] = figure.state.choices;
    figure.begin();
  }

  private arrive(): void {
    const link = parseLink(location.hash);
    const waiting = this.awaited(link.id);
    this.waiting = waiting;
    if (waiting) {
      this.show(link.id, "");
      waiting.then(() => this.waiting === waiting && this.arrive());
      return;
    }
    const figure = this.figures.get(link.id);
    const [wasAway, inPage] = [page.dataset.view !== "article", this.clicked === location.hash];
    const isLink = Object.keys({ ...link.settings, ...link.picks }).length + link.hide.length > 0;
    const returning = this.visit.arrive();
    const { scroll, choices } = this.visit.entry;
    const { articleScroll } = this.visit.memory;
    this.clicked = "";
    this.show(link.id, link.mode);

    if (returning && (choices || figure?.state.choices)) figure?.resume(choices);
    else if (!returning && figure && isLink) figure.follow(inPage ? within(figure, link) : link);
    this.record();

    // A link with settings is about its figure, more than about the text above that.
    const sent = isLink && !returning && !this.place.mode ? figure : undefined;
    const target = sent?.root ?? document.getElementById(link.id);
    if (inPage && isLink) target?.focus({ preventScroll: true });
    const move = () => {
      if (returning) scrollTo(0, scroll);
      else if (link.id === "lab" || this.place.mode) scrollTo(0, 0);
      else if (wasAway && link.id === "top") scrollTo(0, articleScroll);
      else if (target) scrollToShow(target);
      this.rememberScroll();
    };
    move();
    if (inPage) setTimeout(move); // The browser makes a jump of its own after this event.
  }

  private show(id: string, mode: string): void {
    const sections = all(document, "[data-slide]");
    const alone = ["present", "embed"].includes(mode) && sections.some((s) => s.id === id);
    this.place = { id, mode: alone ? mode : "" };
    page.dataset.view = id === "lab" ? "lab" : lessonOf(id) ? "lesson" : "article";
    page.dataset.mode = this.place.mode;
    for (const section of sections) section.classList.toggle("current", section.id === id);
    this.dispatchEvent(new Event("show"));
  }

  private rememberScroll(): void {
    if (this.waiting) return;
    this.visit.entry.scroll = scrollY;
    const isReading = page.dataset.view === "article" && !this.place.mode;
    if (isReading) this.visit.memory.articleScroll = scrollY;
  }

  private remember(figure: Figure): void {
    this.visit.memory.figures[figure.id] = figure.state.choices;
    if (figure.id !== this.place.id) return;
    this.visit.entry.choices = figure.state.choices;
    if (this.timer === undefined) setTimeout(() => this.record()); // once Python has been asked
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.timer = undefined;
      this.record();
    }, RECORD_MS);
  }

  /** Keep the address in step with what is on screen. */
  private record(): void {
    if (this.waiting) return;
    const figure = this.figures.get(this.place.id);
    this.visit.entry.choices = figure?.state.choices;
    const link = figure?.state.choices ? figure.link() : { settings: {} };
    this.visit.rewrite(formatLink({ ...link, ...this.place }));
  }

  private onClick(event: MouseEvent): void {
    const anchor = (event.target as Element).closest<HTMLAnchorElement>("a[href^='#']");
    if (!anchor || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey)
      return;
    const link = parseLink(anchor.hash);
    this.rememberScroll();
    this.clicked = anchor.hash;
    if (!this.place.mode && !Object.keys(link.settings).length) return;
    // A browser does nothing for a link to the present address, and a presentation must go on.
    event.preventDefault();
    history.pushState(null, "", formatLink({ ...link, mode: this.place.mode }));
    this.clicked = location.hash;
    this.arrive();
  }
}

/** The page's own links leave hidden controls hidden, with their values. */
function within({ state }: Figure, link: Link): Link {
  const fixed = Object.entries(state.settings).filter(([name]) => state.hidden.includes(name));
  const settings = { ...link.settings, ...Object.fromEntries(fixed) };
  const picks = state.hidden.includes("source") ? state.start.picks : link.picks;
  return { ...link, settings, picks, hide: state.hidden };
}
