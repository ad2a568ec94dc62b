// The Cloudflare Worker. Static assets are served before it; it runs wasm/edge for the rest.

import edge from "./edge.wasm";
import { Exchange } from "./exchange.js";
import { Busy, tenure } from "./room.js";

/** The one instance of Go. A module's memory never shrinks, so a second would add its peak to the first's. @type {typeof nirlabEdge | undefined} */
let instance;

/** Go needs a clock and random numbers to start, which a Worker has only inside a request. */
function start() {
  const go = new Go();
  go.env = { GOMEMLIMIT: "16MiB" }; // collect garbage before growing
  go.exit = (code) => {
    throw new Error(`the endpoint exited with status ${code}`);
  };
  // A timer belongs to one request, and the instance to all. The handler never sleeps, so it needs none.
  go.importObject.gojs["runtime.scheduleTimeoutEvent"] = () => {};
  go.importObject.gojs["runtime.clearTimeoutEvent"] = () => {};
  go.run(new WebAssembly.Instance(edge, go.importObject));
  return nirlabEdge;
}

/**
 * An instance is kept only once it has returned: not if it threw, or was stopped for its time.
 * @param {Call} call
 */
function runHandler(call) {
  const running = instance ?? start();
  instance = undefined;
  running(call);
  instance = running;
}

function busy() {
  const headers = { "Retry-After": String(tenure), "Cache-Control": "no-cache", "Access-Control-Allow-Origin": "*" };
  return new Response(`the server is busy with large snapshots; try again in ${tenure} s, or use a full link\n`, { status: 503, headers });
}

export default {
  /**
   * @param {Request} request
   * @param {Env} env
   */
  async fetch(request, env) {
    if (new URL(request.url).pathname === "/") {
      return env.ASSETS.fetch(new Request(new URL("/index.html", request.url), request));
    }
    try {
      return await new Exchange(request, env).answer(runHandler);
    } catch (error) {
      if (error instanceof Busy) return busy();
      throw error;
    }
  },
};
