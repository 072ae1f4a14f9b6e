// How Python is doing: a thin bar while it starts, and a banner if it fails.
import { onAction, one } from "./dom";
import type { Status } from "./runtime/python";

const WORDS = { loading: "Starting Python…", ready: "Python is running in your browser." };

export class StatusBar {
  private readonly root = one(document, "[data-runtime]");

  constructor(retry: () => void) {
    onAction(this.root, "retry", retry);
    onAction(this.root, "dismiss", () => this.root.toggleAttribute("hidden", true));
  }

  /** True if this is news: another state, or a fresh start. */
  show(status: Status): boolean {
    const { root } = this;
    const isLoading = status.state === "loading";
    if (isLoading) one<HTMLProgressElement>(root, "progress").value = status.fraction;
    if (root.dataset.runtime === status.state && !(isLoading && !status.fraction)) return false;
    document.documentElement.dataset.python = root.dataset.runtime = status.state;
    one(root, "[data-status]").textContent =
      status.state === "failed"
        ? `The figures cannot change. ${status.cause}`
        : WORDS[status.state];
    this.recall();
    return true;
  }

  /** Show it again, if it was dismissed. */
  recall(): void {
    this.root.hidden = false;
  }
}
