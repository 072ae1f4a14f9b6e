// Whether this browser can run Python. tools/bundle.mjs targets the versions that are named here.

export const TOO_OLD =
  "This browser is too old to run Python. Use Safari or iOS 16.4, Chrome or Edge 117, " +
  "Firefox 121, or anything newer.";

export function checkBrowser(): void {
  // The first is the last thing needed that Safari gained; the second dates Chrome and Firefox.
  if (typeof DecompressionStream === "undefined" || !Array.prototype.toSorted) {
    throw new Error(TOO_OLD);
  }
  if (typeof WebAssembly === "undefined") throw new Error("This browser has WebAssembly off.");
}

/** For a browser so old that the page's main script, and its styles, may have failed too. */
export function announce(cause: string): void {
  const notice = document.createElement("p");
  notice.setAttribute("role", "alert");
  notice.style.cssText = "margin: 0; padding: 1em; background: #fde9d7; color: #000";
  notice.textContent = `The figures cannot be drawn. ${cause}`;
  document.body.prepend(notice);
}
