// Keeps one whole version of the hosted site for use with no network.
// Every asset has its hash in its name and index.html holds the rest, so versions cannot mix.

declare const self: ServiceWorkerGlobalScope;

/** Written above this script by the build. `files` maps each path to its integrity hash. */
declare const SITE: {
  version: string;
  files: Record<string, string>;
  blank: string;
  manifest: string;
};

const PAGE_SECONDS = 4;

const { scope } = self.registration;
const page = new URL("index.html", scope).href;
// Caches belong to the whole origin, which may hold several copies of the site.
const prefix = `cart-lab ${scope} `;
const current = prefix + SITE.version;

async function keep(): Promise<void> {
  const response = await fetch(page, { cache: "no-cache" });
  if (!(await response.clone().text()).includes(SITE.version)) {
    throw new Error("index.html belongs to another version of the site.");
  }
  const cache = await caches.open(current);
  await Promise.all(
    Object.entries(SITE.files).map(async ([path, integrity]) => {
      await cache.put(path, (await caches.match(path)) ?? (await fetch(path, { integrity })));
    }),
  );
  // A copy, because browsers refuse to navigate to a response that came by a redirect.
  await cache.put(page, new Response(response.body, { headers: response.headers }));
  await self.skipWaiting();
}

async function tidy(): Promise<void> {
  // The last whole version stays: an open tab may yet ask for one of its packs.
  const names = (await caches.keys()).filter((name) => name.startsWith(prefix) && name !== current);
  let spared = false;
  for (const cacheName of names.reverse()) {
    if (!spared && (await caches.match(page, { cacheName }))) spared = true;
    else await caches.delete(cacheName);
  }
  await self.clients.claim();
}

/** The server's copy if it answers in time, so that a redeploy shows at once. */
async function newest(request: Request): Promise<Response> {
  const fresh = fetch(new Request(request, { cache: "no-cache" }));
  const answer = fresh.catch(() => undefined);
  const kept = await caches.match(page, { cacheName: current });
  if (!kept) return fresh;
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PAGE_SECONDS * 1000));
  const response = await Promise.race([answer, late]);
  return response && response.status < 500 ? response : kept;
}

/** offline.html holds the same assets as this cache, so only the shell around them is kept. */
async function singleFile(): Promise<Response> {
  const cache = await caches.open(current);
  const packed = (await cache.match(SITE.blank))?.body;
  const blank = await new Response(packed?.pipeThrough(new DecompressionStream("gzip"))).text();
  const shell = blank.replace("<!--manifest-->", () => SITE.manifest);
  const parts = shell.split(/kept:(assets\/[^"]+)/).map(async (part, i) => {
    const asset = i % 2 ? await cache.match(part) : undefined;
    return asset ? dataAddress(await asset.arrayBuffer()) : part;
  });
  return new Response(new Blob(await Promise.all(parts), { type: "text/html;charset=utf-8" }));
}

function dataAddress(contents: ArrayBuffer): Promise<string> {
  const reader = new FileReader();
  reader.readAsDataURL(new Blob([contents]));
  return new Promise((resolve) => {
    reader.onload = () => resolve(String(reader.result).replace(/^[^;]*/, "data:"));
  });
}

self.addEventListener("install", (event) => event.waitUntil(keep()));
self.addEventListener("activate", (event) => event.waitUntil(tidy()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const [url] = request.url.split(/[?#]/);
  if (request.method !== "GET" || !url.startsWith(scope)) return;
  const path = url.slice(scope.length);
  if (path === "" || path === "index.html") {
    event.respondWith(newest(request));
  } else if (path === "offline.html") {
    event.respondWith(fetch(request).catch(singleFile));
  } else if (path.startsWith("assets/")) {
    event.respondWith(caches.match(url).then((kept) => kept ?? fetch(request)));
  }
});

export {};
