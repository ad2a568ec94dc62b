// The Cloudflare Worker. Static assets are served before it; it runs wasm/edge for the rest.

import edge from "./edge.wasm";
import { services } from "./services.js";

// An instance serves one request at a time: workerd cancels a request that waits on another's work.
// A module's memory never shrinks, so one that has grown is not kept.
const mostIdle = 4;
const mostMemory = 24 << 20;

/** @typedef {{go: Go, memory: WebAssembly.Memory, serve: typeof nirlabEdge}} Instance */

/** @type {Instance[]} */
const idle = [];

/**
 * Go needs timers and random numbers to start, which a Worker has only inside a request.
 * @returns {Instance}
 */
function start() {
  const go = new Go();
  const instance = new WebAssembly.Instance(edge, go.importObject);
  go.run(instance);
  return { go, memory: /** @type {WebAssembly.Memory} */ (instance.exports.mem), serve: nirlabEdge };
}

/**
 * @param {Request} request
 * @param {Env} env
 * @returns {Promise<Response>}
 */
async function serve(request, env) {
  const instance = idle.pop() ?? start();
  /** @type {Response} */
  const response = await new Promise((resolve, reject) => {
    instance.go.exit = (code) => reject(new Error(`the endpoint exited with status ${code}`));
    instance.serve({
      ...services(request, env),
      settle: (promise, callback) => promise.then(callback, (reason) => callback(null, String(reason))),
      respond: (status, headers, body) => resolve(new Response(body, { status, headers: JSON.parse(headers) })),
    });
  });
  if (idle.length < mostIdle && instance.go._scheduledTimeouts.size === 0 && instance.memory.buffer.byteLength <= mostMemory) {
    idle.push(instance);
  }
  return response;
}

export default {
  /**
   * @param {Request} request
   * @param {Env} env
   */
  fetch(request, env) {
    if (new URL(request.url).pathname === "/") {
      return env.ASSETS.fetch(new Request(new URL("/index.html", request.url), request));
    }
    return serve(request, env);
  },
};
