// What the Go handler needs of Cloudflare: R2, the rate limiter, the assets and the request.

// The longest period that the rate-limit binding has, in seconds. It does not say when it refills.
const ratePeriod = 60;

/** @param {{arrayBuffer(): Promise<ArrayBuffer>} | null} source */
const bytesOf = async (source) => source && new Uint8Array(await source.arrayBuffer());

/**
 * @param {Request} request
 * @param {Env} env
 * @returns {Omit<Call, "settle" | "respond">}
 */
export function services(request, env) {
  const reader = request.body?.getReader();
  return {
    head: JSON.stringify({ method: request.method, url: request.url, headers: [...request.headers], baseURL: env.BASE_URL }),
    read: async () => (await reader?.read())?.value ?? null,
    get: async (id) => bytesOf(await env.SNAPSHOTS.get(`${id}.json`)),
    async put(id, data) {
      try {
        await env.SNAPSHOTS.put(`${id}.json`, data, { onlyIf: { etagDoesNotMatch: "*" } });
      } catch (error) {
        // R2 takes one write a second for a key, and whoever won wrote the same bytes.
        if (!(await env.SNAPSHOTS.head(`${id}.json`))) throw error;
      }
    },
    async page() {
      const response = await env.ASSETS.fetch(new URL("/index.html", request.url));
      return bytesOf(response.ok ? response : null);
    },
    async wait() {
      const verdict = await env.POSTS?.limit({ key: request.headers.get("CF-Connecting-IP") ?? "" });
      return verdict?.success === false ? ratePeriod : 0;
    },
    log: (message) => console.error(message),
  };
}
