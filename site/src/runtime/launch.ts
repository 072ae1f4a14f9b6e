// A script of its own, run before the article is parsed, so that Python starts meanwhile.
// python.ts and assets.ts reach it through the global `runtime`.
import { announce, checkBrowser } from "./browser";
import { download, manifest, readAsset } from "./downloads";
import { Session } from "./session";

function launch() {
  const start = () => new Session();
  const [assets, { serviceWorker }] = [Object.keys(manifest.assets), manifest];
  return { first: start(), start, assets, download, readAsset, serviceWorker };
}

declare global {
  var runtime: ReturnType<typeof launch>;
}

document.documentElement.toggleAttribute("data-script", true);

// A page opened from disk may not fetch its neighbours, so it hands over to the single file.
if (location.protocol === "file:" && manifest.singleFile) {
  window.stop(); // The rest of this page would run without its Python.
  location.replace(manifest.singleFile + location.hash);
} else {
  window.addEventListener("load", () => {
    try {
      if (!window.runtime?.first.watched) checkBrowser();
    } catch (error) {
      announce((error as Error).message);
    }
  });
  window.runtime = launch();
}
