// The service worker. It prefers the network, so that a new release shows at
// once, and falls back on one whole copy of the site, so that releases never mix.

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

/** @param {Request} request */
async function stored(request) {
  return (await caches.match(request, { cacheName: copyName, ignoreSearch: true })) ?? Response.error();
}

scope.addEventListener("install", (event) => event.waitUntil(store()));
scope.addEventListener("activate", (event) => event.waitUntil(dropOlderCopies()));
scope.addEventListener("fetch", (event) => event.respondWith(fetch(event.request).catch(() => stored(event.request))));
