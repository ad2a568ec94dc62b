// Downloads the two WebAssembly programs, and starts the page.

import { listen } from "./events.js";
import { createHost } from "./host.js";

const status = /** @type {HTMLElement} */ (document.getElementById("loading-status"));
const progress = /** @type {HTMLProgressElement} */ (document.getElementById("loading-progress"));

/**
 * Fetches and compiles a module, advancing the progress bar.
 * @param {string} name
 */
async function load(name) {
  const response = await fetch(name);
  if (!response.ok || !response.body) throw new Error(`${name}: the server answered ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, controller) {
      progress.value += chunk.length;
      controller.enqueue(chunk);
    },
  });
  // The type is set here because many static hosts do not know it.
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers }));
}

async function boot() {
  progress.max = BUILD.moduleBytes;
  const [page, engine] = await Promise.all([load("page.wasm"), load("engine.wasm")]);
  const go = new Go();
  go.env = { GOGC: "400" };
  go.run(await WebAssembly.instantiate(page, go.importObject));

  // Drawing can itself raise events. Queued, they never re-enter Go.
  /** @type {Dispatch} */
  const dispatch = (...event) => queueMicrotask(() => deliver(...event));
  const deliver = nirlabPage(createHost(engine, dispatch));
  listen(dispatch);

  // Where service workers are forbidden, the page merely needs the network.
  navigator.serviceWorker?.register("offline.js").catch(console.info);
}

boot().catch((error) => {
  progress.remove();
  status.role = "alert";
  status.textContent = `nirlab could not start: ${error.message}. Reload the page to try again.`;
});
