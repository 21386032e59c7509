// Opens the page with no network. It keeps only the page's own files; the tables are in IndexedDB.

/** @typedef {Event & {request: Request, waitUntil: (work: Promise<unknown>) => void, respondWith: (response: Promise<Response>) => void}} WorkerEvent */

const worker = /** @type {{skipWaiting: () => void, addEventListener: (type: string, listener: (event: WorkerEvent) => void) => void}} */ (
  /** @type {unknown} */ (self)
);

/** Also the name of its cache. */
const SITE = new URL(".", location.href).href;
const OWN_FILE = /^(index\.html|settings\.json|(internal|package)\/[^/]+)$/;
/** The milliseconds after which a kept file stands in for the server's. */
const PATIENCE = 3000;

async function keepAll() {
  const names = await (await fetch("internal/files.txt", { cache: "no-cache" })).text();
  await (await caches.open(SITE)).addAll(names.trim().split("\n").map((name) => new Request(name, { cache: "no-cache" })));
}

/**
 * The server's file if it comes, so that a new release shows at once.
 * @type {(request: Request, name: string) => Promise<Response>}
 */
async function freshOrKept(request, name) {
  const kept = await caches.match(name, { cacheName: SITE });
  const fresh = fetch(request).then(async (response) => {
    // After "Clear storage" this worker serves on until the page is closed.
    if (response.ok && (await caches.has(SITE))) (await caches.open(SITE)).put(name, response.clone()).catch(() => {});
    return response;
  });
  if (!kept) return fresh;
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE));
  const response = await Promise.race([fresh.catch(() => null), late]);
  // A browser refuses a page that came by a redirect, as index.html does on some hosts.
  return response instanceof Response && response.status < 400 ? response : new Response(kept.body, kept);
}

worker.addEventListener("install", (event) => {
  worker.skipWaiting();
  event.waitUntil(keepAll());
});

worker.addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const name = (origin + pathname).replace(SITE, "") || "index.html";
  if (event.request.method === "GET" && OWN_FILE.test(name)) event.respondWith(freshOrKept(event.request, name));
});
