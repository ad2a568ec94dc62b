// Downloads the page's program and starts it. The engine follows when the page first asks it something.

import { listen } from "./events.js";
import { whereabouts } from "./history.js";
import { createHost } from "./host.js";
import { loadModule } from "./modules.js";
import { arrival, isEmbed, reportSize, withSharing } from "./share.js";
import { startSplitters } from "./splitters.js";

const status = /** @type {HTMLElement} */ (document.getElementById("loading-status"));
const progress = /** @type {HTMLProgressElement} */ (document.getElementById("loading-progress"));

async function loadEngine() {
  const engine = await loadModule(BUILD.assets["engine.wasm"]);
  // By now, the offline copy costs no download. Where service workers are forbidden, the page merely needs the network.
  if (!isEmbed) navigator.serviceWorker?.register("offline.js").catch(console.info);
  return engine;
}

async function boot() {
  progress.max = BUILD.pageBytes;
  const [page, opening] = await Promise.all([loadModule(BUILD.assets["page.wasm"], (bytes) => (progress.value += bytes)), arrival()]);
  const go = new Go();
  go.env = { GOGC: "400" };
  go.run(await WebAssembly.instantiate(page, go.importObject));

  // Drawing can itself raise events. Queued, they never re-enter Go.
  /** @type {Dispatch} */
  const dispatch = (...event) => queueMicrotask(() => deliver(...event));
  const earlier = whereabouts();
  const deliver = nirlabPage(withSharing(createHost(loadEngine, dispatch), dispatch));
  if (opening) dispatch(...opening);
  if (earlier) dispatch("return", "", earlier);
  listen(dispatch);
  startSplitters();
}

boot().catch((error) => {
  progress.remove();
  status.role = "alert";
  status.textContent = `nirlab could not start: ${error.message}. Reload the page to try again.`;
  if (isEmbed) reportSize();
});
