// The service worker. It keeps one whole copy of the site, so that releases never mix. The page comes from the
// network, so that a new release shows at once, and from the copy if the server fails in any way.

/** @typedef {Event & {request: Request, waitUntil(work: Promise<unknown>): void, respondWith(response: Promise<Response>): void}} WorkerEvent */

const scope = /** @type {{skipWaiting(): Promise<void>, addEventListener(type: string, listener: (event: WorkerEvent) => void): void}} */ (
  /** @type {unknown} */ (self)
);
const prefix = `nirlab ${location.pathname} `;
const copyName = prefix + BUILD.digest;

async function store() {
  const cache = await caches.open(copyName);
  const pages = ["./", "index.html"].map((page) => new Request(page, { cache: "no-cache" }));
  await cache.addAll([...pages, ...Object.values(BUILD.assets)]);
  await scope.skipWaiting();
}

async function dropOlderCopies() {
  const older = (await caches.keys()).filter((key) => key.startsWith(prefix) && key !== copyName);
  await Promise.all(older.map((key) => caches.delete(key)));
}

/** How long the server has to send the page, in milliseconds. */
const patience = 3000;

/** @param {Request} request */
async function answer(request) {
  const stored = await caches.match(request, { cacheName: copyName, ignoreSearch: true });
  if (!stored) return fetch(request);
  if (request.mode !== "navigate") return stored; // an asset's name has a hash of its content
  /** @type {Promise<Response>} */
  const late = new Promise((resolve) => setTimeout(resolve, patience, stored));
  const fresh = await Promise.race([fetch(request).catch(() => stored), late]);
  return fresh.status < 400 ? fresh : stored;
}

scope.addEventListener("install", (event) => event.waitUntil(store()));
scope.addEventListener("activate", (event) => event.waitUntil(dropOlderCopies()));
scope.addEventListener("fetch", (event) => event.respondWith(answer(event.request)));
