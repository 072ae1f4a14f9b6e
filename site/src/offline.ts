// The hosted page with no network: keep a copy of it, say so, and still hand out the single file.
import { all, save } from "./dom";

/** Call this once Python is ready, so that the rest of the site never delays the first figure. */
export async function keepForOffline(): Promise<void> {
  if (!runtime.serviceWorker) return;
  try {
    await navigator.serviceWorker.register(runtime.serviceWorker);
  } catch {
    return; // Plain HTTP, private windows and sandboxed frames refuse. The page works without.
  }
  const { scope } = await navigator.serviceWorker.ready;
  // The address without its last slash is outside the worker's scope. Asking for it now leaves the
  // host's permanent redirect in the browser's cache, which is all that can answer it later.
  if (new URL(scope).pathname !== "/") await fetch(scope.slice(0, -1)).catch(() => {});

  for (const notice of all(document, "[data-when-offline]"))
    notice.textContent = notice.dataset.whenOffline ?? "";
  for (const link of all<HTMLAnchorElement>(document, "a[data-offline-link]")) {
    // A browser's own download goes past the service worker.
    link.onclick = (event) => {
      event.preventDefault();
      link.setAttribute("aria-busy", "true");
      fetch(link.href)
        .then((response) => (response.ok ? response.blob() : Promise.reject()))
        .then(
          (file) => save(link.pathname.replace(/.*\//, ""), file, "text/html"),
          () => location.assign(link.href), // where the browser says what went wrong
        )
        .finally(() => link.removeAttribute("aria-busy"));
    };
  }
}
